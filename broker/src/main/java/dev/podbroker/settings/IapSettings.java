package dev.podbroker.settings;

import java.net.URI;
import java.util.List;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * Sign-in by Google's Identity-Aware Proxy.
 *
 * @param audience empty until the load balancer exists, and everyone is refused meanwhile
 */
public record IapSettings(
        @DefaultValue List<String> audience,

        @DefaultValue("https://www.gstatic.com/iap/verify/public_key-jwk")
        URI keysUrl) {

    public IapSettings {
        SettingsException.require(
                audience.stream().allMatch(each -> each.matches("/projects/[0-9]+/\\S+")),
                "broker.iap.audience must be like /projects/PROJECT_NUMBER/global/backendServices/ID, not " + audience);
        SettingsException.require(
                Addresses.isPrivateChannel(keysUrl),
                "broker.iap.keys-url must be an https:// address (http:// only on loopback), not " + keysUrl);
    }
}

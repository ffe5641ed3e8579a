package dev.podbroker.settings;

import java.util.List;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * Who may connect, and whose word is taken.
 *
 * @param trustedProxies the addresses and ranges whose forwarding headers are believed
 * @param maxConnections how many client connections one process serves
 */
public record NetworkSettings(
        @DefaultValue List<String> trustedProxies,
        @DefaultValue("20000") int maxConnections) {

    public NetworkSettings {
        trustedProxies = trustedProxies.stream().map(NetworkSettings::asRange).toList();
        if (maxConnections < 1) {
            throw new SettingsException("broker.network.max-connections must be at least 1, not " + maxConnections);
        }
    }

    private static String asRange(String text) {
        String range = text.contains("/") ? text : text + (text.contains(":") ? "/128" : "/32");
        if (!Cidr.isRange(range)) {
            throw new SettingsException(
                    "broker.network.trusted-proxies must be addresses or ranges such as 10.0.0.0/8, not " + text);
        }
        return range;
    }
}

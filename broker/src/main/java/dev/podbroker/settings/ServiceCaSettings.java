package dev.podbroker.settings;

import static dev.podbroker.settings.SettingsException.require;

import java.time.Duration;
import java.util.List;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The built-in certificate authority for Services.
 *
 * @param webhooks the ValidatingWebhookConfigurations that may be given its bundle
 * @param validity how long an authority lasts; it is replaced halfway through
 * @param sessionNamespaces whether it also serves the broker's objects in users' and pools' namespaces
 */
public record ServiceCaSettings(
        @DefaultValue("false") boolean enabled,
        @DefaultValue("cluster.local") String clusterDomain,
        @DefaultValue List<String> webhooks,
        @DefaultValue("790d") Duration validity,
        @DefaultValue("90d") Duration leafValidity,
        @DefaultValue("false") boolean sessionNamespaces) {
    private static final Duration SHORTEST = Duration.ofMinutes(1);
    private static final Duration LONGEST = Duration.ofDays(36_500);

    public ServiceCaSettings {
        require(
                clusterDomain.matches("([a-z0-9][-a-z0-9]*\\.)*[a-z0-9][-a-z0-9]*"),
                "broker.service-ca.cluster-domain must be a lower-case domain such as cluster.local, not "
                        + clusterDomain);
        require(
                webhooks.stream().allMatch(ServiceCaSettings::isObjectName),
                "broker.service-ca.webhooks must be names of ValidatingWebhookConfigurations, not " + webhooks);
        requireLifetime("validity", validity);
        requireLifetime("leaf-validity", leafValidity);
    }

    static boolean isObjectName(String text) {
        return text.matches("[a-z0-9]([-.a-z0-9]{0,251}[a-z0-9])?");
    }

    private static void requireLifetime(String name, Duration lifetime) {
        require(
                lifetime.compareTo(SHORTEST) >= 0 && lifetime.compareTo(LONGEST) <= 0,
                "broker.service-ca." + name + " must be between 1m and 36500d, not " + lifetime);
    }
}

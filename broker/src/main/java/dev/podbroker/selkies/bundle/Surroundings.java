package dev.podbroker.selkies.bundle;

import dev.podbroker.selkies.SelkiesSettings;
import io.fabric8.kubernetes.api.model.Secret;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What bundles learn about the installation.
 *
 * @param sysParams the {@code POD_BROKER_PARAM_} settings, without that prefix
 * @param pullSecrets the registry logins of the broker's namespace
 */
public record Surroundings(
        String projectId,
        String region,
        String clientId,
        String domain,
        Map<String, String> sysParams,
        String kubeDnsIp,
        List<String> additionalCidrs,
        List<Secret> pullSecrets) {

    /** Stands in where there is no cluster to ask. */
    public static final Surroundings SAMPLE = new Surroundings(
            "example-project",
            "example-region",
            "example-client",
            "broker.example.com",
            Map.of(
                    "Domain",
                    "broker.example.com",
                    "AuthHeader",
                    "x-goog-authenticated-user-email",
                    "AuthorizedUserRepoPattern",
                    ".*"),
            "10.96.0.10",
            List.of(),
            List.of());

    /** The settings, with samples for what they leave out and for what only a cluster knows. */
    public static Surroundings offline(SelkiesSettings settings) {
        SelkiesSettings filled = settings.withDefaults(SAMPLE.domain);
        Map<String, String> params = new TreeMap<>(SAMPLE.sysParams);
        params.putAll(filled.params());
        return new Surroundings(
                or(filled.projectId(), SAMPLE.projectId),
                or(filled.region(), SAMPLE.region),
                or(filled.clientId(), SAMPLE.clientId),
                filled.domain(),
                params,
                SAMPLE.kubeDnsIp,
                filled.egressRanges(),
                List.of());
    }

    private static String or(String given, String sample) {
        return given.isEmpty() ? sample : given;
    }

    @Override
    public String toString() {
        return "Surroundings[" + domain + "]";
    }
}

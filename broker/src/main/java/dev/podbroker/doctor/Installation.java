package dev.podbroker.doctor;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.podbroker.catalog.App;
import dev.podbroker.crds.AppSpec;
import dev.podbroker.crds.AppStatus;
import dev.podbroker.crds.BrokerAppConfig;
import dev.podbroker.identity.Keys;
import dev.podbroker.settings.InstalledSettings;
import dev.podbroker.store.Stored;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import java.net.HttpURLConnection;
import java.net.URI;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The installation under examination, read live. */
record Installation(KubernetesClient client, String namespace, InstalledSettings settings) {

    /** None while their CRD is missing, which has a check of its own. */
    List<App> apps() {
        try {
            return client
                    .genericKubernetesResources(ResourceDefinitionContext.fromResourceType(BrokerAppConfig.class))
                    .inNamespace(namespace)
                    .list()
                    .getItems()
                    .stream()
                    .map(app -> Stored.read(
                            app.getMetadata(), app.get("spec"), app.get("status"), AppSpec.class, AppStatus.class))
                    // With an empty access list, since who may launch an app is of no concern here.
                    .map(stored -> new App(stored, Map.of()))
                    .filter(app -> !app.disabled())
                    .toList();
        } catch (KubernetesClientException e) {
            if (e.getCode() == HttpURLConnection.HTTP_NOT_FOUND) {
                return List.of();
            }
            throw e;
        }
    }

    Optional<Map<String, String>> secret(String name) {
        return Optional.ofNullable(
                        client.secrets().inNamespace(namespace).withName(name).get())
                .map(secret -> {
                    Map<String, String> entries = new HashMap<>(secret.getData());
                    entries.replaceAll(
                            (key, value) -> new String(Base64.getDecoder().decode(value), UTF_8));
                    return entries;
                });
    }

    /** The launcher's own name first, then its aliases. */
    List<String> launcherHosts() {
        return Stream.concat(Stream.ofNullable(settings.url()).map(URI::getHost), settings.aliases().stream())
                .distinct()
                .toList();
    }

    /** A name that only a wildcard can answer for. It is new each time, since resolvers remember a miss. */
    Optional<String> sampleSessionHost() {
        return Optional.ofNullable(settings.sessionDomain())
                .map(domain -> "doctor-" + Keys.randomHex(4) + "." + domain);
    }
}

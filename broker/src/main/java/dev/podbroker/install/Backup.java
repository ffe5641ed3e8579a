package dev.podbroker.install;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.podbroker.crds.BrokerAppConfig;
import dev.podbroker.crds.BrokerAppUserConfig;
import dev.podbroker.crds.BrokerUser;
import dev.podbroker.kubernetes.ApiErrors;
import dev.podbroker.settings.SettingsException;
import dev.podbroker.store.Json;
import dev.podbroker.store.StoreException;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.net.URLEncoder;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads what an installation cannot make again. Objects are read as they are stored, so a malformed one is kept too. */
public final class Backup {
    private static final int PAGE = 500;

    /** Users come before sessions, whose names depend on them. */
    private static final List<Class<? extends HasMetadata>> KINDS =
            List.of(Secret.class, ConfigMap.class, BrokerUser.class, BrokerAppConfig.class, BrokerAppUserConfig.class);

    private final KubernetesClient client;

    public Backup(KubernetesClient client) {
        this.client = client;
    }

    /** Manifests in the order to apply them. It is all of them, or an error. */
    public List<ObjectNode> read(String namespace) {
        Instant now = Instant.now();
        try {
            List<ObjectNode> all = new ArrayList<>(list(Namespace.class, ""));
            if (all.stream()
                    .noneMatch(each -> each.at("/metadata/name").asString().equals(namespace))) {
                throw new SettingsException(
                        "there is no namespace " + namespace + "; name the broker's with --namespace");
            }
            KINDS.forEach(kind -> all.addAll(list(kind, "/namespaces/" + namespace)));
            return all.stream()
                    .filter(object -> Restorable.isWanted(object, namespace))
                    .map(object -> Restorable.of(object, now))
                    .toList();
        } catch (KubernetesClientException e) {
            throw new StoreException("cannot back up " + client.getMasterUrl() + ": " + ApiErrors.describe(e), e);
        }
    }

    private List<ObjectNode> list(Class<? extends HasMetadata> kind, String scope) {
        String version = HasMetadata.getApiVersion(kind);
        String plural = HasMetadata.getPlural(kind);
        String path = (version.contains("/") ? "/apis/" : "/api/") + version + scope + "/" + plural;
        List<ObjectNode> found = new ArrayList<>();
        String next = "";
        do {
            String text = client.raw(path + "?limit=" + PAGE + "&continue=" + URLEncoder.encode(next, UTF_8));
            if (text == null) {
                throw new StoreException("the cluster has no " + plural + "; has `podbroker install` been run?", null);
            }
            JsonNode page = Json.parse(text, JsonNode.class);
            for (JsonNode item : page.path("items")) {
                // The items of a built-in kind do not say what they are.
                ObjectNode object = Json.object().put("apiVersion", version).put("kind", HasMetadata.getKind(kind));
                found.add(object.setAll((ObjectNode) item));
            }
            next = page.at("/metadata/continue").asString("");
        } while (!next.isEmpty());
        return found;
    }
}

package dev.podbroker.kubernetes;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.podbroker.store.StoreException;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.net.HttpURLConnection;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** One Secret that the settings name, read with a right to that name alone. */
final class GivenSecret implements Supplier<Map<String, String>> {
    private final String namespace;
    private final String name;
    private final Supplier<List<Secret>> live;
    private final Mirror<Secret, Secret> mirror;

    GivenSecret(Api api, String namespace, String name) {
        var selected = api.client().secrets().inNamespace(namespace).withField("metadata.name", name);
        this.namespace = namespace;
        this.name = name;
        this.live = () -> selected.list().getItems();
        this.mirror = api.mirror(Secret.class, selected, secret -> secret);
    }

    @Override
    public Map<String, String> get() {
        Secret secret = (mirror.synced().isDone() ? mirror.get(namespace, name) : readLive())
                .orElseThrow(() -> new StoreException("it does not exist in the namespace " + namespace, null));
        Map<String, String> entries = new HashMap<>(secret.getData());
        entries.replaceAll((key, value) -> new String(Base64.getDecoder().decode(value), UTF_8));
        return entries;
    }

    private Optional<Secret> readLive() {
        try {
            return live.get().stream().findFirst();
        } catch (KubernetesClientException e) {
            throw new StoreException(
                    e.getCode() == HttpURLConnection.HTTP_FORBIDDEN
                            ? "the gateway's Role must let it list and watch Secrets of that name"
                            : ApiErrors.describe(e),
                    e);
        }
    }
}

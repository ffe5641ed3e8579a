package dev.podbroker.kubernetes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.podbroker.identity.KeySource;
import dev.podbroker.identity.Keys;
import dev.podbroker.store.Subscription;
import dev.podbroker.work.WorkQueue;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The broker's keys, from the one Secret that a gateway may read. */
final class KeysSecret implements KeySource {
    private static final Logger log = LoggerFactory.getLogger(KeysSecret.class);

    private final KubernetesClient client;
    private final String namespace;
    private final String name;
    private final boolean given;
    private final Mirror<Secret, Secret> mirror;
    private final CompletableFuture<Void> known = new CompletableFuture<>();
    private volatile @Nullable Map<String, String> entries;
    private volatile @Nullable Keys keys;

    /** With no name given, the Secret is the broker's own. */
    KeysSecret(Api api, String namespace, @Nullable String givenName) {
        this.name = Objects.requireNonNullElse(givenName, Names.KEYS_SECRET);
        this.given = givenName != null;
        this.client = api.client();
        this.namespace = namespace;
        this.mirror = api.mirror(
                Secret.class,
                client.secrets().inNamespace(namespace).withField("metadata.name", name),
                secret -> secret);
        mirror.watch(key -> mirror.get(namespace, name).ifPresent(this::load));
        var unused = mirror.synced().thenRun(() -> {
            if (!known.isDone()) {
                log.info(
                        "Waiting for the Secret {}, which {}",
                        name,
                        given ? "broker.keys-secret names" : "the controller creates");
            }
        });
    }

    @Override
    public Keys keys() {
        return requireNonNull(keys, "the keys are not known yet");
    }

    CompletableFuture<Void> known() {
        return known;
    }

    /**
     * Creates our own Secret whenever it is missing. One deleted by mistake comes back as it was, so running pods keep
     * working. A given one is left to whatever manages it.
     */
    Subscription keep() {
        if (given) {
            return () -> {};
        }
        WorkQueue queue = new WorkQueue("keys", 1, key -> {
            if (mirror.synced().isDone() && mirror.get(namespace, name).isEmpty()) {
                create();
            }
            return Optional.empty();
        });
        Subscription watch = mirror.watch(key -> queue.add(name));
        var unused = mirror.synced().thenRun(() -> queue.add(name));
        return () -> {
            watch.close();
            queue.close();
        };
    }

    private void create() {
        Secret secret = new Secret();
        secret.setMetadata(Names.metadata(namespace, namespace, name));
        secret.setStringData(Objects.requireNonNullElseGet(entries, Keys::generate));
        mirror.observe(ApiErrors.call(name, () -> client.resource(secret).create()));
    }

    private void load(Secret secret) {
        Map<String, String> decoded = new HashMap<>(secret.getData());
        decoded.replaceAll((key, value) -> new String(Base64.getDecoder().decode(value), UTF_8));
        try {
            keys = Keys.parse(decoded);
            entries = decoded;
            known.complete(null);
        } catch (IllegalArgumentException e) {
            log.error("The Secret {} cannot be used, so the keys stay as they were: {}", name, e.getMessage());
        }
    }
}

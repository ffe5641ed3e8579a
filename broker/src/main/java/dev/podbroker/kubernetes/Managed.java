package dev.podbroker.kubernetes;

import dev.podbroker.catalog.Cause;
import dev.podbroker.session.StartException;
import dev.podbroker.store.Digests;
import dev.podbroker.store.Json;
import dev.podbroker.store.Subscription;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import tools.jackson.databind.node.ObjectNode;

/** The one door through which objects of a kind are kept as wanted in users' namespaces. It skips what is unchanged. */
final class Managed<T extends HasMetadata> {
    /** What is remembered of an object. Its content may be a secret, and is not. */
    record Known(String name, String uid, String digest) {}

    private final Api api;
    private final Class<T> type;
    private final Map<String, String> labels;
    private final Mirror<T, Known> mirror;

    /** Only objects that bear all the labels are ever changed or deleted. */
    Managed(Api api, Class<T> type, Map<String, String> labels) {
        this.api = api;
        this.type = type;
        this.labels = labels;
        this.mirror = api.mirror(
                type,
                api.client().resources(type).inAnyNamespace().withLabels(labels),
                object -> new Known(
                        object.getMetadata().getName(), object.getMetadata().getUid(), digest(object)));
    }

    boolean isCurrent(T wanted) {
        return mirror.get(
                        wanted.getMetadata().getNamespace(),
                        wanted.getMetadata().getName())
                .filter(known -> known.digest().equals(digest(wanted)))
                .isPresent();
    }

    /** What creates or updates each object that needs it. One throws {@link StartException} if another's has the name. */
    List<Runnable> writesFor(Collection<T> wanted) {
        return wanted.stream()
                .filter(object -> !isCurrent(object))
                .<Runnable>map(object -> () -> write(object))
                .toList();
    }

    List<Known> in(String namespace) {
        return mirror.in(namespace);
    }

    Set<String> namespaces() {
        return mirror.namespaces();
    }

    void delete(String namespace, Known known) {
        api.delete(type, namespace, known.name(), known.uid());
        mirror.refresh(namespace, known.name(), () -> null);
    }

    Subscription watch(Consumer<String> changedNamespace) {
        return mirror.watch(key -> changedNamespace.accept(key.namespace()));
    }

    private void write(T wanted) {
        try {
            mirror.observe(api.client().resource(wanted).create());
        } catch (KubernetesClientException e) {
            // A full quota refuses a creation before the name is found to be taken.
            T live = e.getCode() == 409 || e.getCode() == 403
                    ? api.client().resource(wanted).get()
                    : null;
            if (live == null) {
                throw e;
            }
            replace(live, wanted);
        }
    }

    private void replace(T live, T wanted) {
        ObjectMeta metadata = live.getMetadata();
        if (!metadata.getLabels().entrySet().containsAll(labels.entrySet())) {
            throw StartException.forGood(new Cause(
                    "NameTaken",
                    "The " + live.getKind() + " " + metadata.getName() + " in " + metadata.getNamespace()
                            + " is not the broker's, and stands where the broker's own belongs."));
        }
        if (live instanceof Secret old
                && wanted instanceof Secret next
                && !old.getType().equals(next.getType())) {
            api.delete(type, metadata.getNamespace(), metadata.getName(), metadata.getUid()); // A type cannot change.
            mirror.observe(api.client().resource(wanted).create());
        } else {
            wanted.setMetadata(metadata);
            mirror.observe(api.client().resource(wanted).update());
        }
    }

    private static String digest(HasMetadata object) {
        ObjectNode content = (ObjectNode) Json.tree(object);
        content.remove(List.of("apiVersion", "kind", "metadata", "status"));
        return Digests.sha256(Json.text(content));
    }
}

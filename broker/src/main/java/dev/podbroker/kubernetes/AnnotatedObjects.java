package dev.podbroker.kubernetes;

import dev.podbroker.store.Subscription;
import dev.podbroker.store.Watchers;
import dev.podbroker.work.WorkQueue;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The objects of a kind that ask for work by an annotation: any in the broker's namespace, and perhaps those that bear its
 * label in users' and pools' namespaces. It serves one term of leading, and readiness never waits for it.
 */
final class AnnotatedObjects<T extends HasMetadata> {
    private final KubernetesClient client;
    private final String broker;
    private final Mirror<T, T> own;
    private final @Nullable Mirror<T, T> ofSessions;
    private final String kind;
    private final Watchers<Mirror.Key> due = new Watchers<>();

    AnnotatedObjects(Api api, Class<T> type, String broker, boolean sessionNamespaces, Predicate<T> asks) {
        this.client = api.client();
        this.broker = broker;
        Function<T, @Nullable T> ifAsking = object -> asks.test(object) ? object : null;
        this.own = new Mirror<>(type, client.resources(type).inNamespace(broker), api.executor(), ifAsking);
        this.ofSessions = sessionNamespaces
                ? new Mirror<>(
                        type,
                        client.resources(type)
                                .inAnyNamespace()
                                .withLabel(Names.BROKER_LABEL, broker)
                                .withoutField("metadata.namespace", broker),
                        api.executor(),
                        ifAsking)
                : null;
        this.kind = HasMetadata.getSingular(type);
    }

    /** Runs the task whenever an object changes or is reviewed. It returns how long until that is due again, if it is. */
    Subscription keep(Function<T, Optional<Duration>> task) {
        WorkQueue queue = new WorkQueue(
                kind, 1, key -> ApiErrors.call(key, () -> find(key).flatMap(task)));
        due.add(key -> queue.add(key.namespace() + "/" + key.name()));
        mirrors().forEach(mirror -> {
            mirror.watch(due::announce);
            mirror.start();
        });
        return () -> {
            queue.close();
            mirrors().forEach(Mirror::close);
        };
    }

    void reviewIn(String namespace) {
        mirrorOf(namespace).in(namespace).stream().map(Mirror.Key::of).forEach(due::announce);
    }

    void reviewAll() {
        mirrors().flatMap(mirror -> mirror.all().stream()).map(Mirror.Key::of).forEach(due::announce);
    }

    /** Anyone can put our label on an object, so before a write its namespace must bear it too. Reads live. */
    boolean isServed(T object) {
        String namespace = object.getMetadata().getNamespace();
        return namespace.equals(broker)
                || Optional.ofNullable(client.namespaces().withName(namespace).get())
                        .filter(live -> broker.equals(Names.label(live, Names.BROKER_LABEL)))
                        .isPresent();
    }

    /** Takes in a write of ours. */
    void observe(T written) {
        mirrorOf(written.getMetadata().getNamespace()).observe(written);
    }

    private Optional<T> find(String key) {
        String[] parts = key.split("/", 2);
        return mirrorOf(parts[0]).get(parts[0], parts[1]).filter(found -> !found.isMarkedForDeletion());
    }

    private Mirror<T, T> mirrorOf(String namespace) {
        return namespace.equals(broker) || ofSessions == null ? own : ofSessions;
    }

    private Stream<Mirror<T, T>> mirrors() {
        return Stream.concat(Stream.of(own), Stream.ofNullable(ofSessions));
    }
}

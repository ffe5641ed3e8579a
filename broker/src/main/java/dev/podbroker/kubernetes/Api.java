package dev.podbroker.kubernetes;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.KubernetesResourceList;
import io.fabric8.kubernetes.api.model.Preconditions;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.FilterWatchListDeletable;
import io.fabric8.kubernetes.client.dsl.Informable;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The connection to the API server, and the mirrors that hang on it. */
public final class Api implements AutoCloseable {
    private final KubernetesClient client;
    private final ExecutorService executor = Executors.newCachedThreadPool(new DefaultThreadFactory("informer", true));
    private final List<Mirror<?, ?>> mirrors = new ArrayList<>();

    Api(KubernetesClient client) {
        this.client = client;
    }

    public KubernetesClient client() {
        return client;
    }

    ExecutorService executor() {
        return executor;
    }

    public <T extends HasMetadata, V> Mirror<T, V> mirror(
            Class<T> type, Informable<T> objects, Function<T, @Nullable V> convert) {
        Mirror<T, V> mirror = new Mirror<>(type, objects, executor, convert);
        mirrors.add(mirror);
        return mirror;
    }

    /** Completes when every mirror has been filled. */
    CompletableFuture<Void> start() {
        mirrors.forEach(Mirror::start);
        return CompletableFuture.allOf(mirrors.stream().map(Mirror::synced).toArray(CompletableFuture<?>[]::new));
    }

    /** Reads one object by a list, for the kinds that a gateway may list but not get. */
    static <T extends HasMetadata> @Nullable T listOne(
            FilterWatchListDeletable<T, ? extends KubernetesResourceList<T>, ?> objects, String name) {
        List<T> found = objects.withField("metadata.name", name).list().getItems();
        return found.isEmpty() ? null : found.get(0);
    }

    /** Deletes this very object and never a successor of the same name. */
    public void delete(Class<? extends HasMetadata> type, String namespace, String name, String uid) {
        delete(type, namespace, name, new Preconditions(null, uid));
    }

    /** Does nothing unless the preconditions hold. */
    public void delete(Class<? extends HasMetadata> type, String namespace, String name, Preconditions preconditions) {
        ApiErrors.unlessStale(() -> Deletes.send(client, Deletes.path(type, namespace, name), preconditions));
    }

    @Override
    public void close() {
        mirrors.forEach(Mirror::close);
        client.close();
        executor.shutdown();
    }
}

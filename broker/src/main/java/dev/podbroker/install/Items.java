package dev.podbroker.install;

import dev.podbroker.kubernetes.ApiErrors;
import dev.podbroker.store.Json;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.GenericKubernetesResourceList;
import io.fabric8.kubernetes.api.model.ListOptionsBuilder;
import io.fabric8.kubernetes.api.model.Status;
import io.fabric8.kubernetes.api.model.StatusCause;
import io.fabric8.kubernetes.api.model.StatusDetails;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.RequestConfigBuilder;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.net.HttpURLConnection;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** The one door to the API server for an install. A write takes a {@link Mode}, and so can be rehearsed. */
final class Items {
    private static final String FIELD_MANAGER = "pod-broker";
    private static final long PAGE = 200;

    /** The server takes its time over a large CRD, and no user is waiting. */
    private static final int REQUEST_MILLIS = 60_000;

    enum Mode {
        /** The server checks rights and content, and stores nothing. */
        REHEARSE,
        WRITE
    }

    private final KubernetesClient client;

    Items(KubernetesClient client) {
        this.client = client.newClient(
                        new RequestConfigBuilder(client.getConfiguration().getRequestConfig())
                                .withRequestTimeout(REQUEST_MILLIS)
                                .build())
                .adapt(KubernetesClient.class);
    }

    String serverVersion() {
        return client.getKubernetesVersion().getGitVersion();
    }

    /** The object of this one's name, as it is now. */
    Optional<Item> find(Item item) {
        return Optional.ofNullable(resource(item).get()).map(live -> new Item(item.kind(), live));
    }

    List<Item> list(Kind kind, Map<String, String> labels) {
        List<Item> found = new ArrayList<>();
        forEach(kind, labels, found::add);
        return found;
    }

    /** In every namespace, a page at a time. */
    void forEach(Kind kind, Map<String, String> labels, Consumer<Item> visit) {
        var objects = client.genericKubernetesResources(kind.context())
                .inAnyNamespace()
                .withLabels(labels);
        String next = null;
        do {
            GenericKubernetesResourceList page = objects.list(
                    new ListOptionsBuilder().withLimit(PAGE).withContinue(next).build());
            page.getItems().forEach(object -> visit.accept(new Item(kind, object)));
            next = page.getMetadata().getContinue();
        } while (next != null && !next.isEmpty());
    }

    void apply(Item item, Mode mode) {
        resource(item)
                .dryRun(mode == Mode.REHEARSE)
                .fieldManager(FIELD_MANAGER)
                .forceConflicts()
                .serverSideApply();
    }

    void create(Item item, Mode mode) {
        resource(item).dryRun(mode == Mode.REHEARSE).create();
    }

    /** One that is gone already counts as deleted. */
    void delete(Item item, Mode mode) {
        resource(item).dryRun(mode == Mode.REHEARSE).delete();
    }

    /** Has the server store an object anew, unchanged. One that is gone already needs nothing. */
    void rewrite(Item item, Mode mode) {
        try {
            resource(item).patch(merge(mode), "{}");
        } catch (KubernetesClientException e) {
            if (e.getCode() != HttpURLConnection.HTTP_NOT_FOUND) {
                throw e;
            }
        }
    }

    void patchStatus(Item item, Map<String, Object> patch, Mode mode) {
        resource(item).subresource("status").patch(merge(mode), Json.text(patch));
    }

    /** The API server's own words, with no advice to run the very command that is running. */
    static String describe(KubernetesClientException failure) {
        return failure.getStatus() != null && failure.getStatus().getMessage() != null
                ? failure.getStatus().getMessage().strip()
                : ApiErrors.describe(failure);
    }

    static List<StatusCause> causes(KubernetesClientException failure) {
        return Optional.ofNullable(failure.getStatus())
                .map(Status::getDetails)
                .map(StatusDetails::getCauses)
                .orElse(List.of());
    }

    static boolean isDenied(KubernetesClientException failure) {
        return failure.getCode() == HttpURLConnection.HTTP_FORBIDDEN
                || failure.getCode() == HttpURLConnection.HTTP_UNAUTHORIZED;
    }

    private Resource<GenericKubernetesResource> resource(Item item) {
        var objects = client.genericKubernetesResources(item.kind().context());
        return item.kind().namespaced()
                ? objects.inNamespace(item.object().getMetadata().getNamespace())
                        .resource(item.object())
                : objects.resource(item.object());
    }

    private static PatchContext merge(Mode mode) {
        PatchContext context = PatchContext.of(PatchType.JSON_MERGE);
        context.setDryRun(mode == Mode.REHEARSE ? List.of("All") : List.of());
        return context;
    }
}

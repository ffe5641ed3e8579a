package dev.podbroker.selkies.cluster;

import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Cause;
import dev.podbroker.catalog.Options;
import dev.podbroker.kubernetes.ApiErrors;
import dev.podbroker.kubernetes.Names;
import dev.podbroker.session.Launch;
import dev.podbroker.session.StartException;
import dev.podbroker.store.Json;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.util.Objects;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** Takes pods out of pools. A claim carries the pod's resourceVersion, so of all who try, one succeeds. */
final class PodClaims {

    /** The kubelet's reports change a pod's version too. Beyond this many conflicts, the launch is tried anew. */
    private static final int MOST_TRIES = 8;

    private final KubernetesClient client;
    private final BundlePods pods;
    private final Object[] locks = Stream.generate(Object::new).limit(32).toArray();

    PodClaims(KubernetesClient client, BundlePods pods) {
        this.client = client;
        this.pods = pods;
    }

    Object lockOf(App app) {
        return locks[Math.floorMod(app.name().hashCode(), locks.length)];
    }

    /**
     * Makes sure that the pool has a pod for this launch.
     *
     * @throws StartException if it has none
     */
    void requireOne(Launch launch) {
        App app = launch.app();
        Options usual = Options.defaults(app);
        String repository = launch.choices().imageRepo();
        if (!Objects.equals(usual.tier(), launch.options().tier())
                || !Objects.equals(usual.imageTag(), launch.options().imageTag())
                || (repository != null && !repository.equals(app.spec().defaultRepo))) {
            throw StartException.forGood(
                    new Cause(
                            "InvalidOption",
                            "This app's pods start before their users are known, so only its default tier and image can be had."));
        }
        if (pods.free(app.name(), app.spec()).isEmpty()) {
            throw empty();
        }
    }

    /** Returns the UID of the pod that is now the run's. */
    String claim(App app, Run run, ObjectNode anchor) {
        for (int i = 0; i < MOST_TRIES; i++) {
            Pod pod = pods.free(app.name(), app.spec()).stream().findFirst().orElseThrow(PodClaims::empty);
            try {
                pods.observe(client.resource(pod)
                        .patch(
                                PatchContext.of(PatchType.JSON_MERGE),
                                changes(pod, run, anchor).toString()));
                return BundlePods.uid(pod);
            } catch (KubernetesClientException e) {
                if (!ApiErrors.isStale(e)) {
                    throw e;
                }
                var unused = pods.fetch(pod);
            }
        }
        throw empty();
    }

    private static ObjectNode changes(Pod pod, Run run, ObjectNode anchor) {
        ObjectNode patch = Json.object();
        ObjectNode metadata = patch.putObject("metadata")
                .put("resourceVersion", pod.getMetadata().getResourceVersion());
        // Without its owner and hash, no ReplicaSet deletes the pod or takes it back, whatever its selector is.
        metadata.putArray("ownerReferences").add(anchor);
        metadata.putObject("labels")
                .putNull("pod-template-hash")
                .put(Marks.MANAGED_BY, Marks.CLAIMED)
                .put(Names.SESSION_LABEL, run.sessionId());
        metadata.putObject("annotations")
                .put(Marks.RUN, run.uid())
                .put(Names.USER_ANNOTATION, run.plan().stamp().user())
                .put(Marks.SESSION_KEY, run.plan().identity().sessionKey())
                .put(Marks.KINDS, String.join(",", run.plan().kinds()))
                .put(Marks.USER_PARAMS, Json.text(run.plan().identity().userParams()));
        return patch;
    }

    private static StartException empty() {
        return StartException.forNow(new Cause("PoolEmpty", "Waiting for a free pod in this app's pool."));
    }
}

package dev.podbroker.selkies.cluster;

import dev.podbroker.catalog.Cause;
import dev.podbroker.kubernetes.ApiErrors;
import dev.podbroker.kubernetes.ClaimStock;
import dev.podbroker.kubernetes.PodEvents;
import dev.podbroker.kubernetes.PodReader;
import dev.podbroker.session.Instance;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** Finds why a run waits, where only events or a live read tell. */
final class Examiner {
    private static final Cause REMOVED =
            new Cause("Evicted", "The session's StatefulSet was deleted, and is being replaced.");

    private final AnyObjects objects;
    private final PodEvents events;
    private final BundlePods pods;

    Examiner(KubernetesClient client, BundlePods pods) {
        this.objects = new AnyObjects(client);
        this.events = new PodEvents(client);
        this.pods = pods;
    }

    /** Blocks. */
    Instance examine(Run run, Instance instance) {
        Cause vague = instance.cause();
        if (instance.state() == Instance.State.EXITED || RunReader.CLAIMED_POD_UNSEEN.equals(vague)) {
            return withoutClaimedPod(run, instance);
        }
        if (instance.state() != Instance.State.PENDING || vague == null) {
            return instance;
        }
        try {
            if (vague.reason().equals(RunReader.NO_POD)) {
                return withoutPod(run, instance);
            }
            return pods.of(run).stream()
                    .filter(pod -> run.restsOn(pod) && !BundlePods.isReady(pod))
                    .flatMap(pod -> whyPending(pod, vague.reason()))
                    .findFirst()
                    .map(cause -> instance.with(Instance.State.PENDING, cause))
                    .orElse(instance);
        } catch (KubernetesClientException e) {
            return instance; // A failed read is never taken for an absence.
        }
    }

    /** The watch of a new leader may not have shown it its predecessor's claim yet. */
    private Instance withoutClaimedPod(Run run, Instance instance) {
        if (ApiErrors.call(run.sessionId(), () -> pods.fetchOf(run)).stream()
                .anyMatch(pod -> run.restsOn(pod) && BundlePods.isAlive(pod))) {
            return instance.with(Instance.State.PENDING, RunReader.CLAIMED_POD_UNSEEN);
        }
        return instance.state() == Instance.State.EXITED
                ? instance
                : instance.with(Instance.State.LOST, RunReader.TAKEN_AWAY);
    }

    private Instance withoutPod(Run run, Instance instance) {
        for (Ref set : run.plan().objects()) {
            if (set.kind().equals("StatefulSet")) {
                ObjectNode live = objects.get(set).orElse(null);
                if (live == null) {
                    return instance.with(Instance.State.LOST, REMOVED);
                }
                Optional<Cause> refusal = events.latest(run.namespace(), "involvedObject.uid", Marks.meta(live, "uid"));
                if (refusal.isPresent()) {
                    return instance.with(Instance.State.PENDING, refusal.get());
                }
            }
        }
        return instance;
    }

    private Stream<Cause> whyPending(Pod pod, String reason) {
        String namespace = pod.getMetadata().getNamespace();
        return switch (reason) {
            case PodReader.PREPARING -> events.latest(namespace, "involvedObject.uid", BundlePods.uid(pod)).stream();
            case PodReader.WAITING_FOR_VOLUME, PodReader.SCHEDULING ->
                ClaimStock.mountedBy(pod)
                        .flatMap(claim -> events.latest(namespace, "involvedObject.name", claim).stream());
            default -> Stream.empty();
        };
    }
}

package dev.podbroker.kubernetes;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.catalog.Cause;
import dev.podbroker.store.Subscription;
import io.fabric8.kubernetes.api.model.ContainerStateWaiting;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The pre-pulling pods whose image will not come, for one term of leadership. Only pending pods are watched. */
final class PullFailures implements Subscription {
    private static final int LONGEST_DETAIL = 500;

    private final Mirror<Pod, Failure> mirror;
    private final Map<String, Failure> byPod = new ConcurrentSkipListMap<>();

    /** @param explained whether it has the registry's answer, which older kubelets leave out during a back-off */
    private record Failure(String daemonSet, String message, boolean explained) {}

    PullFailures(Api api, String broker) {
        mirror = new Mirror<>(
                Pod.class,
                api.client()
                        .pods()
                        .inNamespace(broker)
                        .withLabel(NodeHelpers.KIND_LABEL, PrePullers.KIND)
                        .withField("status.phase", "Pending"),
                api.executor(),
                PullFailures::failureOf);
    }

    void start() {
        mirror.watch(this::note);
        mirror.start();
    }

    boolean isEmpty() {
        return byPod.isEmpty();
    }

    Optional<Cause> of(String daemonSet) {
        return byPod.values().stream()
                .filter(failure -> failure.daemonSet().equals(daemonSet))
                .findFirst()
                .map(failure -> new Cause("PrePullFailed", failure.message()));
    }

    @Override
    public void close() {
        mirror.close();
    }

    /** The kubelet changes its words at each try, and every gateway hears of each change to an app's status. */
    private void note(Mirror.Key pod) {
        mirror.get(pod.namespace(), pod.name())
                .ifPresentOrElse(
                        failure -> byPod.merge(pod.name(), failure, (first, next) -> first.explained() ? first : next),
                        () -> byPod.remove(pod.name()));
    }

    private static @Nullable Failure failureOf(Pod pod) {
        String daemonSet = pod.getMetadata().getLabels().get(NodeHelpers.OWNER_LABEL);
        if (daemonSet == null || pod.getStatus() == null) {
            return null;
        }
        return Stream.concat(
                        pod.getStatus().getInitContainerStatuses().stream(),
                        pod.getStatus().getContainerStatuses().stream())
                .flatMap(container -> failureOf(daemonSet, pod.getSpec().getNodeName(), container).stream())
                .findFirst()
                .orElse(null);
    }

    private static Optional<Failure> failureOf(String daemonSet, String node, ContainerStatus container) {
        ContainerStateWaiting waiting =
                container.getState() == null ? null : container.getState().getWaiting();
        if (waiting == null || !PodReader.PULL_FAILURES.contains(requireNonNullElse(waiting.getReason(), ""))) {
            return Optional.empty();
        }
        String detail = requireNonNullElse(waiting.getMessage(), waiting.getReason());
        return Optional.of(new Failure(
                daemonSet,
                "The node " + node + " cannot pull " + container.getImage() + ": "
                        + detail.substring(0, Math.min(detail.length(), LONGEST_DETAIL)),
                !detail.matches("Back-off pulling image \\S*")));
    }
}

package dev.podbroker.kubernetes;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.store.Json;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerStateTerminated;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodStatus;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A container whose log can be asked for.
 *
 * @param title its name, after its pod's where an instance has several
 */
record PodContainer(Pod pod, String name, String title, ContainerStatus status, boolean init) {
    private static final String DEFAULT_ANNOTATION = "kubectl.kubernetes.io/default-container";

    /** The most telling first: one that has failed, an init container that holds the rest up, then the app's own. */
    static List<PodContainer> of(List<Pod> pods) {
        return pods.stream()
                .flatMap(pod -> Stream.concat(
                        pod.getSpec().getContainers().stream().map(each -> of(pod, each, false, pods.size() > 1)),
                        pod.getSpec().getInitContainers().stream().map(each -> of(pod, each, true, pods.size() > 1))))
                .sorted(Comparator.comparingInt(PodContainer::rank))
                .toList();
    }

    private static PodContainer of(Pod pod, Container spec, boolean init, boolean several) {
        PodStatus all = requireNonNullElse(pod.getStatus(), new PodStatus());
        ContainerStatus status = (init ? all.getInitContainerStatuses() : all.getContainerStatuses())
                .stream()
                        .filter(each -> each.getName().equals(spec.getName()))
                        .findFirst()
                        .orElseGet(ContainerStatus::new);
        String title = (several ? pod.getMetadata().getName() + "/" : "") + spec.getName();
        return new PodContainer(pod, spec.getName(), title, status, init && !"Always".equals(spec.getRestartPolicy()));
    }

    boolean hasRun() {
        return runs() || end() != null;
    }

    String stream() {
        return Json.digest(pod.getMetadata().getUid(), name, status.getRestartCount());
    }

    /** It reaches back a little before {@code after}, so that the reader sees whether it joins on to what it has. */
    String logPath(int lines, long after) {
        String since = after == 0
                ? ""
                : "&sinceTime=" + Instant.EPOCH.plusNanos(after).minusSeconds(1).truncatedTo(ChronoUnit.SECONDS);
        return "api/v1/namespaces/" + pod.getMetadata().getNamespace() + "/pods/"
                + pod.getMetadata().getName() + "/log?timestamps=true&container=" + name + "&tailLines=" + lines
                + since;
    }

    private int rank() {
        ContainerStateTerminated end = end();
        boolean own = name.equals(requireNonNullElse(Names.annotation(pod, DEFAULT_ANNOTATION), Names.APP_CONTAINER));
        // Every container of a pod that is being removed may end badly.
        if (!runs()
                && end != null
                && end.getExitCode() != 0
                && pod.getMetadata().getDeletionTimestamp() == null) {
            return own ? 0 : 1;
        }
        return init && runs() ? 2 : own ? 3 : 4;
    }

    private boolean runs() {
        return status.getState() != null && status.getState().getRunning() != null;
    }

    /** How it last ended. A kubelet serves that run's log while the container waits to start again. */
    private @Nullable ContainerStateTerminated end() {
        return Stream.concat(Stream.ofNullable(status.getState()), Stream.ofNullable(status.getLastState()))
                .flatMap(state -> Stream.ofNullable(state.getTerminated()))
                .findFirst()
                .orElse(null);
    }
}

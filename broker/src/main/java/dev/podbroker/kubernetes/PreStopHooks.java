package dev.podbroker.kubernetes;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.catalog.Problem;
import dev.podbroker.catalog.ShutdownHooks;
import dev.podbroker.crds.ShutdownHook;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EmptyDirVolumeSource;
import io.fabric8.kubernetes.api.model.ExecAction;
import io.fabric8.kubernetes.api.model.LifecycleBuilder;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import io.fabric8.kubernetes.api.model.VolumeMountBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Puts an app's shutdown hooks into its pod as preStop handlers. The kubelet then runs them whoever ends the pod, an
 * eviction included, and the broker needs no right to enter it.
 */
final class PreStopHooks {
    private static final String MARKS_VOLUME = "broker-hooks";
    private static final String MARKS = "/run/broker-hooks";

    private PreStopHooks() {}

    /** Every container waits for all hooks, so that a hook finds the app and its helpers still running. */
    static void addTo(PodSpec pod, ShutdownHooks hooks) {
        if (hooks.hooks().isEmpty()) {
            return;
        }
        List<Container> waiting = Stream.concat(
                        pod.getContainers().stream().filter(container -> !hasPreStop(container)),
                        pod.getInitContainers().stream().filter(sidecar -> hooks.runIn(sidecar.getName())))
                .toList();
        String marks = waiting.size() > 1 ? MARKS : null;
        for (Container container : waiting) {
            container.setLifecycle(new LifecycleBuilder(container.getLifecycle())
                    .withNewPreStop()
                    .withExec(new ExecAction(hooks.command(container.getName(), marks)))
                    .endPreStop()
                    .build());
            if (marks != null) {
                container
                        .getVolumeMounts()
                        .add(new VolumeMountBuilder()
                                .withName(MARKS_VOLUME)
                                .withMountPath(marks)
                                .build());
            }
        }
        if (marks != null) {
            pod.getVolumes()
                    .add(new VolumeBuilder()
                            .withName(MARKS_VOLUME)
                            .withEmptyDir(new EmptyDirVolumeSource())
                            .build());
        }
        // The grace period covers the hooks too, and the app must keep its own time after them.
        pod.setTerminationGracePeriodSeconds(requireNonNullElse(pod.getTerminationGracePeriodSeconds(), 30L)
                + hooks.limit().toSeconds());
    }

    /** The hooks that could not run in the pod that this template gives. */
    static List<Problem> check(List<ShutdownHook> hooks, @Nullable PodSpec template) {
        PodSpec pod = requireNonNullElse(template, new PodSpec());
        List<Problem> problems = new ArrayList<>();
        for (int i = 0; i < hooks.size(); i++) {
            String field = "spec.shutdownHooks[" + i + "].container";
            String name = ShutdownHooks.containerOf(hooks.get(i));
            Optional<Container> container = Stream.concat(
                            pod.getContainers().stream(),
                            pod.getInitContainers().stream().filter(each -> "Always".equals(each.getRestartPolicy())))
                    .filter(each -> name.equals(each.getName()))
                    .findFirst();
            if (container.isEmpty() && !name.equals(Names.APP_CONTAINER)) {
                problems.add(new Problem(field, "'" + name + "' is neither app nor a sidecar of podTemplate"));
            } else if (container.filter(PreStopHooks::hasPreStop).isPresent()) {
                problems.add(new Problem(field, "'" + name + "' has a preStop in podTemplate; make that a hook too"));
            }
        }
        return problems;
    }

    private static boolean hasPreStop(Container container) {
        return container.getLifecycle() != null && container.getLifecycle().getPreStop() != null;
    }
}

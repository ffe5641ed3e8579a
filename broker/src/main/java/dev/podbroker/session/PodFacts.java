package dev.podbroker.session;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodStatus;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a session's owner may know of one of its pods.
 *
 * @param containers each container's id, by its name
 * @param images each container's image, by its name
 */
public record PodFacts(
        @Nullable String node,
        @Nullable String ip,
        boolean ready,
        Map<String, String> containers,
        Map<String, String> images) {

    public static PodFacts of(Pod pod) {
        PodStatus status = requireNonNullElse(pod.getStatus(), new PodStatus());
        Map<String, String> containers = new HashMap<>();
        Map<String, String> images = new HashMap<>();
        for (ContainerStatus container : status.getContainerStatuses()) {
            containers.put(container.getName(), requireNonNullElse(container.getContainerID(), ""));
            images.put(container.getName(), requireNonNullElse(container.getImage(), ""));
        }
        return new PodFacts(
                pod.getSpec() == null ? null : pod.getSpec().getNodeName(),
                status.getPodIP(),
                status.getConditions().stream()
                        .anyMatch(condition ->
                                "Ready".equals(condition.getType()) && "True".equals(condition.getStatus())),
                Map.copyOf(containers),
                Map.copyOf(images));
    }
}

package dev.podbroker.kubernetes;

import dev.podbroker.session.Instance;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The pods in the pools' namespaces. A claimed one keeps its name, so its session needs an index to find it. */
final class PooledPods {
    private final Map<Mirror.Key, PodInstances.Seen> byKey = new ConcurrentHashMap<>();
    private final Map<Mirror.Key, Instance> spares = new ConcurrentHashMap<>();
    private final Map<String, List<Instance>> bySession = new ConcurrentHashMap<>();

    /** More than one only after a late claim by a controller that no longer leads. */
    List<Instance> claimedBy(String sessionId) {
        return bySession.getOrDefault(sessionId, List.of());
    }

    Optional<PodInstances.Seen> get(Mirror.Key key) {
        return Optional.ofNullable(byKey.get(key));
    }

    List<Instance> spares() {
        return List.copyOf(spares.values());
    }

    /** Takes in the pod as it is now, and returns the sessions that this concerns. */
    synchronized Set<String> update(Mirror.Key key, Supplier<Optional<PodInstances.Seen>> read) {
        PodInstances.Seen now = read.get().orElse(null);
        Set<String> sessions = Stream.concat(get(key).stream(), Stream.ofNullable(now))
                .map(PodInstances.Seen::instance)
                .filter(instance -> !instance.isSpare())
                .map(Instance::sessionId)
                .collect(Collectors.toSet());
        for (String id : sessions) {
            List<Instance> pods = Stream.concat(
                            claimedBy(id).stream().filter(pod -> !pod.name().equals(key.name())),
                            Stream.ofNullable(now).map(PodInstances.Seen::instance))
                    .filter(pod -> pod.sessionId().equals(id))
                    .sorted(Comparator.comparing(Instance::name))
                    .toList();
            bySession.compute(id, (same, before) -> pods.isEmpty() ? null : pods);
        }
        // Last, so that a pod which is being claimed is never missing from both.
        byKey.compute(key, (same, before) -> now);
        spares.compute(key, (same, before) -> now != null && now.instance().isSpare() ? now.instance() : null);
        return sessions;
    }
}

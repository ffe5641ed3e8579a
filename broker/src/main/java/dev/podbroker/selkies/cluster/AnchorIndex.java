package dev.podbroker.selkies.cluster;

import dev.podbroker.kubernetes.Mirror;
import dev.podbroker.selkies.cluster.Anchors.Anchor;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** The anchors by session, so that a leader who begins with thousands of sessions looks at each anchor once. */
final class AnchorIndex {
    private final Function<Mirror.Key, Optional<Anchor>> read;
    private final Map<Mirror.Key, Anchor> byKey = new HashMap<>();
    private final Map<String, Set<Anchor>> bySession = new HashMap<>();

    AnchorIndex(Function<Mirror.Key, Optional<Anchor>> read) {
        this.read = read;
    }

    /** Reads one anchor anew, and returns its session's id unless it has gone. */
    synchronized Optional<String> update(Mirror.Key key) {
        Anchor before = byKey.remove(key);
        if (before != null) {
            bySession.computeIfPresent(
                    before.sessionId(), (id, own) -> own.remove(before) && own.isEmpty() ? null : own);
        }
        Optional<Anchor> now = read.apply(key);
        now.ifPresent(anchor -> {
            byKey.put(key, anchor);
            bySession.computeIfAbsent(anchor.sessionId(), id -> new HashSet<>()).add(anchor);
        });
        return now.map(Anchor::sessionId);
    }

    synchronized List<Anchor> of(String sessionId) {
        return List.copyOf(bySession.getOrDefault(sessionId, Set.of()));
    }
}

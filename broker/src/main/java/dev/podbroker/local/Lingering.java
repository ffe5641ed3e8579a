package dev.podbroker.local;

import java.util.HashMap;
import java.util.Map;

/** Remembers things for a moment after they vanish, so that one that moves between two files is never missed. */
final class Lingering<T> {
    private final Map<String, T> known = new HashMap<>();
    private final Map<String, Long> absentSince = new HashMap<>();

    /** What is present, and what has been absent for less than {@link WatchedFile#ABSENCE}. */
    Map<String, T> with(Map<String, T> present, long now) {
        known.putAll(present);
        known.keySet()
                .removeIf(name -> !present.containsKey(name)
                        && now - absentSince.computeIfAbsent(name, first -> now) >= WatchedFile.ABSENCE.toNanos());
        absentSince.keySet().removeIf(name -> present.containsKey(name) || !known.containsKey(name));
        return Map.copyOf(known);
    }
}

package dev.podbroker.web;

import dev.podbroker.crds.LastStart;
import dev.podbroker.session.Session;
import dev.podbroker.session.SessionIndex;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The sessions' last starts in order of time, so that a page need not go through every session to find the latest. */
final class RecentStarts {
    private static final Comparator<Start> LATEST_FIRST =
            Comparator.comparing(Start::at).reversed().thenComparing(Start::sessionId);

    private record Kind(String app, @Nullable String tier) {}

    private record Start(String sessionId, Kind kind, Instant at, LastStart stored) {}

    private final SessionIndex index;
    private final Map<String, Start> bySession = new HashMap<>();
    private final Map<Kind, NavigableSet<Start>> byKind = new HashMap<>();

    RecentStarts(SessionIndex index) {
        this.index = index;
        index.watch(key -> update(key.id()));
        index.all().forEach(session -> update(session.id()));
    }

    synchronized List<LastStart> latest(String app, @Nullable String tier, int most) {
        return byKind.getOrDefault(new Kind(app, tier), Collections.emptyNavigableSet()).stream()
                .limit(most)
                .map(Start::stored)
                .toList();
    }

    private synchronized void update(String sessionId) {
        Start before = bySession.remove(sessionId);
        if (before != null) {
            byKind.computeIfPresent(
                    before.kind(), (kind, starts) -> starts.remove(before) && starts.isEmpty() ? null : starts);
        }
        index.byId(sessionId).flatMap(RecentStarts::startOf).ifPresent(start -> {
            bySession.put(sessionId, start);
            byKind.computeIfAbsent(start.kind(), kind -> new TreeSet<>(LATEST_FIRST))
                    .add(start);
        });
    }

    private static Optional<Start> startOf(Session session) {
        LastStart last = session.status().lastStart;
        return last == null
                ? Optional.empty()
                : Session.parseTime(last.at)
                        .map(at ->
                                new Start(session.id(), new Kind(session.key().app(), last.tier), at, last));
    }
}

package dev.podbroker.web;

import dev.podbroker.crds.LastStart;
import dev.podbroker.crds.Phase;
import dev.podbroker.session.Session;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How long starts take. It is read from sessions' statuses, so every gateway agrees. */
final class StartTimes {
    /** Enough that one slow pull does not count, and few enough to follow a change in the app. */
    static final int SAMPLES = 15;

    private record Sample(Instant at, long millis) {}

    private StartTimes() {}

    /** The median of the latest starts on this tier. Tiers differ too much for one to stand in for another. */
    static Optional<Duration> usual(Stream<LastStart> starts, @Nullable String tier) {
        List<Long> latest = starts.filter(start -> Objects.equals(start.tier, tier))
                .flatMap(start -> read(start).stream())
                .sorted(Comparator.comparing(Sample::at).reversed())
                .limit(SAMPLES)
                .map(Sample::millis)
                .sorted()
                .toList();
        return latest.isEmpty()
                ? Optional.empty()
                : Optional.of(Duration.ofMillis(latest.get((latest.size() - 1) / 2)));
    }

    /** How long the start that is under way has taken. */
    static Optional<Duration> elapsed(Session session, Instant now) {
        return Session.parseTime(session.status().phaseSince)
                .filter(since -> session.phase() == Phase.STARTING && !session.launchPending() && since.isBefore(now))
                .map(since -> Duration.between(since, now));
    }

    private static Optional<Sample> read(LastStart start) {
        Long millis = start.millis;
        return millis == null ? Optional.empty() : Session.parseTime(start.at).map(at -> new Sample(at, millis));
    }
}

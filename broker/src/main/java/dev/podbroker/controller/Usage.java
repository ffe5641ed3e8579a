package dev.podbroker.controller;

import dev.podbroker.catalog.UseSigns;
import dev.podbroker.session.Session;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What is known of the use of a running session, from its traffic, its probe and its own word.
 *
 * @param last the start of the run, if it has not been used
 * @param probed the last use that the probe told of, as far as the status is to hold it
 * @param probeFailure why the probe tells nothing just now
 */
record Usage(
        Instant last, @Nullable Instant probed, @Nullable String probeFailure) {

    static Usage of(Facts facts, UseSigns signs, Instant started, Duration timeout) {
        Session session = facts.session();
        Reading reading = facts.reading();
        String failure = reading != null ? reading.failure() : session.status().probeFailure;
        Optional<Instant> probed = probed(facts, started, timeout.dividedBy(4));
        // Gateways record nothing for an app that has traffic turned off, unless its pod says that it is in use.
        Optional<Instant> recorded = signs.probe() == null || failure != null ? session.activeAt() : Optional.empty();
        // From the start of the run, or a pod that is evicted again and again would never sleep.
        Instant last = Stream.of(probed, recorded, session.inUseAt())
                .flatMap(Optional::stream)
                .reduce(started, BinaryOperator.maxBy(Comparator.naturalOrder()));
        return new Usage(last, probed.orElse(null), signs.probe() == null ? null : failure);
    }

    /** Newer use is held back until the known one is a quarter old, as gateways do, so that it costs few writes. */
    private static Optional<Instant> probed(Facts facts, Instant started, Duration quarter) {
        Optional<Instant> stored =
                Session.parseTime(facts.session().status().usedAt).filter(started::isBefore);
        Instant known = stored.orElse(started);
        return Optional.ofNullable(facts.reading())
                .map(Reading::usedAt)
                .map(used -> used.truncatedTo(ChronoUnit.MILLIS))
                .filter(used -> used.isAfter(known) && !facts.now().isBefore(known.plus(quarter)))
                .or(() -> stored);
    }
}

package dev.podbroker.catalog;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.crds.NodeTier;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** For how many more sessions of an app a tier's nodes keep room. */
public record Headroom(Tier tier, int usualSize, Schedule schedule) {
    /** Every placeholder may cost a machine, so a slip of the finger must not ask for thousands. */
    private static final int LARGEST = 1000;

    /** One for each tier that asks for it. */
    public static List<Headroom> of(App app) {
        return Stream.ofNullable(app.spec().nodeTiers)
                .flatMap(List::stream)
                .flatMap(tier -> of(tier).stream())
                .toList();
    }

    /** What is wrong with the {@code placeholders} of a tier, which stands at {@code field}. */
    static List<Problem> problems(String field, NodeTier tier) {
        List<Problem> problems =
                Schedule.problems(field + ".schedule", tier.placeholders == null ? null : tier.placeholders.schedule);
        of(tier).ifPresent(room -> {
            if (room.usualSize < 0 || room.schedule.largest(room.usualSize) > LARGEST) {
                problems.add(new Problem(field, "every size must be between 0 and " + LARGEST));
            }
            if (room.tier.requests().isEmpty() && room.tier.limits().isEmpty()) {
                problems.add(new Problem(field, "keeps no room unless the tier has resources"));
            }
        });
        return problems;
    }

    public int sizeAt(Instant time) {
        return schedule.sizeAt(time, usualSize);
    }

    public Optional<Instant> nextChange(Instant time) {
        return schedule.nextChange(time, usualSize);
    }

    private static Optional<Headroom> of(NodeTier tier) {
        return Optional.ofNullable(tier.placeholders)
                .map(stated ->
                        new Headroom(Tier.of(tier), requireNonNullElse(stated.size, 0), Schedule.of(stated.schedule)));
    }
}

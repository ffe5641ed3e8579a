package dev.podbroker.catalog;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.crds.Condition;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The conditions of apps and sessions. */
public final class Conditions {
    private static final String READY = "Ready";

    private Conditions() {}

    /** Keeps the earlier transition time unless readiness has changed, so that a status at rest needs no write. */
    public static List<Condition> ready(
            boolean ready, Cause cause, long generation, @Nullable List<Condition> before, Instant now) {
        return List.of(of(READY, ready, cause, generation, before, now));
    }

    public static Condition of(
            String type, boolean holds, Cause cause, long generation, @Nullable List<Condition> before, Instant now) {
        Condition condition = new Condition();
        condition.type = type;
        condition.status = holds ? "True" : "False";
        condition.reason = cause.reason();
        condition.message = cause.message();
        condition.observedGeneration = generation;
        condition.lastTransitionTime = find(type, before)
                .filter(old -> Objects.equals(old.status, condition.status))
                .map(old -> old.lastTransitionTime)
                .orElseGet(() -> now.truncatedTo(ChronoUnit.SECONDS).toString());
        return condition;
    }

    static Optional<Cause> whyNotReady(@Nullable List<Condition> conditions) {
        return find(READY, conditions)
                .filter(condition -> "False".equals(condition.status))
                .map(condition -> new Cause(
                        requireNonNullElse(condition.reason, "NotReady"), requireNonNullElse(condition.message, "")));
    }

    public static Optional<Condition> find(String type, @Nullable List<Condition> conditions) {
        return Stream.ofNullable(conditions)
                .flatMap(List::stream)
                .filter(condition -> type.equals(condition.type))
                .findFirst();
    }
}

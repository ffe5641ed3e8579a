package dev.podbroker.web;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Cause;
import dev.podbroker.catalog.ImageRules;
import dev.podbroker.catalog.Reasons;
import dev.podbroker.crds.AppStatus;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An app's health in one word, and why it is no better.
 *
 * @param word {@code Ready}; {@code Degraded} if it launches, but another condition fails, its pool cannot fill or
 *     its tags cannot be listed; {@code Not ready}; {@code Invalid}; {@code Disabled}; or {@code Pending} until the controller has seen it
 */
record AppHealth(String word, @Nullable Cause cause) {
    static AppHealth of(App app) {
        if (app.fault().isPresent()) {
            return new AppHealth("Invalid", app.fault().get());
        }
        if (app.disabled()) {
            return new AppHealth("Disabled", new Cause("Disabled", "New launches are refused."));
        }
        AppStatus status = app.stored().status();
        if (status == null
                || !Objects.equals(status.observedGeneration, app.stored().generation())) {
            return new AppHealth("Pending", new Cause("NotSeen", "The controller has not seen this version yet."));
        }
        if (app.reportedFault().isPresent()) {
            return new AppHealth("Not ready", app.reportedFault().get());
        }
        return Stream.ofNullable(status.conditions)
                .flatMap(List::stream)
                .filter(condition -> !"True".equals(condition.status))
                .map(condition -> causeOf(condition.reason, condition.message))
                .findFirst()
                .or(() -> Optional.ofNullable(status.warmPool)
                        .filter(pool -> pool.reason != null && Reasons.isFault(pool.reason))
                        .map(pool -> causeOf(pool.reason, pool.message)))
                .or(() -> ImageRules.whyNotListed(app))
                .map(cause -> new AppHealth("Degraded", cause))
                .orElse(new AppHealth("Ready", null));
    }

    /** Whether an admin should look at it. */
    boolean troubled() {
        return !Set.of("Ready", "Disabled", "Pending").contains(word);
    }

    private static Cause causeOf(@Nullable String reason, @Nullable String message) {
        return new Cause(requireNonNullElse(reason, "Unknown"), requireNonNullElse(message, ""));
    }
}

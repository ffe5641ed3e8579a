package dev.podbroker.session;

import dev.podbroker.catalog.Cause;
import dev.podbroker.settings.Limits;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** How many sessions one user may have. The API asks in order to answer at once, and the controller has the last word. */
public final class UserLimit {
    private final SessionIndex index;
    private final @Nullable Integer most;

    public UserLimit(SessionIndex index, Limits limits) {
        this.index = index;
        this.most = limits.perUser();
    }

    /** The user's other sessions that stand in this one's way. Empty if there is room. */
    public List<Session> inTheWayOf(SessionKey key, Predicate<Session> active) {
        if (most == null) {
            return List.of();
        }
        List<Session> others = index.of(key.user()).stream()
                .filter(other -> !other.key().equals(key) && other.wanted() && active.test(other))
                .toList();
        return others.size() < most ? List.of() : others;
    }

    /** Why the session may not start, counting those for which {@code active} holds. */
    public Optional<Cause> objection(SessionKey key, Predicate<Session> active) {
        String names = inTheWayOf(key, active).stream()
                .map(other -> describe(other.key()))
                .sorted()
                .collect(Collectors.joining(", "));
        return names.isEmpty()
                ? Optional.empty()
                : Optional.of(new Cause(
                        "UserLimitReached",
                        "You may have " + most + (Objects.equals(most, 1) ? " session" : " sessions")
                                + " running at once. To start this one, first stop another: " + names + "."));
    }

    private static String describe(SessionKey key) {
        return key.name() == null ? key.app() : key.app() + " (" + key.name() + ")";
    }
}

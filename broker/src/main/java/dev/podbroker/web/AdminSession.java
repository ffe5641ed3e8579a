package dev.podbroker.web;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.crds.Phase;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Anybody's session, as admins see it. It has no address, since they cannot enter it.
 *
 * @param since when the phase began
 * @param activeAt the last use that a gateway has noted
 * @param instance the name of its pod or process, while it has one
 * @param stoppable whether a stop would change something
 */
record AdminSession(
        String id,
        String app,
        @Nullable String name,
        String user,
        Phase phase,
        @Nullable String reason,
        @Nullable String message,
        @Nullable String since,
        @Nullable String activeAt,
        @Nullable String stopsAt,
        @Nullable String stopReason,
        @Nullable Integer queuePosition,
        @Nullable String nodeTier,
        @Nullable String nodeLabel,
        @Nullable String instance,
        @Nullable String node,
        @Nullable String revision,
        @Nullable String newRevision,
        boolean stoppable) {

    /** Whether it counts against the limits. */
    boolean holdsRoom() {
        return instance != null || phase == Phase.STARTING || phase == Phase.RUNNING;
    }

    /** The first line of the message. For a crash, the rest is the last of the app's output. */
    public String summary() {
        return requireNonNullElse(message, "").strip().lines().findFirst().orElse("");
    }

    public String output() {
        return requireNonNullElse(message, "").strip().lines().skip(1).collect(Collectors.joining("\n"));
    }
}

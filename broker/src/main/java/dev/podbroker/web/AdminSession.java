package dev.podbroker.web;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.podbroker.crds.Phase;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Anybody's session, as admins see it. It has no address, since they cannot enter it.
 *
 * @param fullMessage for a crash it ends with the app's output, which only an audited {@link Readings reading} may show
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
        @JsonIgnore @Nullable String fullMessage,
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

    /** The first line of the message. */
    @JsonProperty
    public @Nullable String message() {
        return fullMessage == null ? null : summary();
    }

    public String summary() {
        return lines().findFirst().orElse("");
    }

    public String output() {
        return lines().skip(1).collect(Collectors.joining("\n"));
    }

    private Stream<String> lines() {
        return requireNonNullElse(fullMessage, "").strip().lines();
    }
}

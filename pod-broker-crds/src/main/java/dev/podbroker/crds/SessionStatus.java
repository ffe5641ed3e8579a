package dev.podbroker.crds;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What has become of a session. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonClassDescription("Written by the controller.")
public class SessionStatus {
    @JsonPropertyDescription("Where the session stands.")
    public @Nullable Phase phase;

    @JsonPropertyDescription("Why it stands there, as one word.")
    public @Nullable String reason;

    @JsonPropertyDescription("Why it stands there, for people.")
    public @Nullable String message;

    @JsonPropertyDescription("Where the owner reaches the session.")
    public @Nullable String url;

    @JsonPropertyDescription("The revision of the app that the pod runs.")
    public @Nullable String revision;

    @JsonPropertyDescription("A newer revision, of which the last run was told. The next start takes it.")
    public @Nullable String newRevision;

    @JsonPropertyDescription("While Queued, the place in the queue. 1 is next.")
    public @Nullable Integer queuePosition;

    @JsonPropertyDescription("While Queued, when the session joined the queue, which decides its place.")
    public @Nullable String queuedAt;

    @JsonPropertyDescription("The UID of the pod that this status describes. It also records the claim of a warm pod.")
    public @Nullable String instance;

    @JsonPropertyDescription(
            "The spec.run that was last admitted. A session that has ended stays so until spec.run exceeds it.")
    public @Nullable Long run;

    @JsonPropertyDescription("When the phase last changed.")
    public @Nullable String phaseSince;

    @JsonPropertyDescription("When this run first answered.")
    public @Nullable String startedAt;

    @JsonPropertyDescription(
            "The latest start that succeeded. The launcher takes an app's usual start time from these.")
    public @Nullable LastStart lastStart;

    @JsonPropertyDescription("When the session will sleep or stop, unless it is used.")
    public @Nullable String stopsAt;

    @JsonPropertyDescription("The limit behind stopsAt: Idle, MaxAge or BudgetSpent.")
    public @Nullable String stopReason;

    @JsonPropertyDescription("True once stopsAt is so near that the owner is warned.")
    public @Nullable Boolean stopsSoon;

    @JsonPropertyDescription("How far spec.keepUntil can put stopsAt off. Absent if it cannot.")
    public @Nullable String extendableUntil;

    @JsonPropertyDescription("The last use that the app's idle probe told of.")
    public @Nullable String usedAt;

    @JsonPropertyDescription("Why the idle probe tells nothing, so that traffic counts instead.")
    public @Nullable String probeFailure;

    @JsonPropertyDescription("The session's home, if it has one.")
    public @Nullable HomeStatus home;

    @JsonPropertyDescription("The generation that this status describes.")
    public @Nullable Long observedGeneration;

    @JsonPropertyDescription("Ready says whether the app answers.")
    public @Nullable List<Condition> conditions;
}

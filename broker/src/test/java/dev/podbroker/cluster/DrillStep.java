package dev.podbroker.cluster;

import java.util.List;
import java.util.regex.Pattern;

/** The writes by which the leader takes a session through a launch, a claim and a stop. */
enum DrillStep {
    NAMESPACE(Journey.LAUNCH, "POST /api/v1/namespaces", ""),
    POLICY(Journey.LAUNCH, "POST .*/networkpolicies", ""),
    SECRET(Journey.LAUNCH, "POST .*/secrets", ""),
    HOME(Journey.LAUNCH, "POST .*/persistentvolumeclaims", ""),
    POD(Journey.LAUNCH, "POST .*/pods", ""),
    SAY_STARTING(Journey.LAUNCH, "PUT .*/status", "Starting"),
    SAY_RUNNING(Journey.LAUNCH, "PUT .*/status", "Running"),
    RECORD_CLAIM(Journey.CLAIM, "PUT .*/status", "Running"),
    MAKE_CLAIM(Journey.CLAIM, "PATCH .*/pods/[^/]+", ""),
    SAY_STOPPING(Journey.STOP, "PUT .*/status", "Stopping"),
    DELETE_POD(Journey.STOP, "DELETE .*/pods/[^/]+", ""),
    SAY_STOPPED(Journey.STOP, "PUT .*/status", "Stopped"),
    DELETE_SECRET(Journey.STOP, "DELETE .*/secrets/[^/]+", "");

    /** A write that is held takes up one of the leader's eight workers, so these are as many as can be held at once. */
    static final List<DrillStep> CHIEF = List.of(POD, SAY_RUNNING, RECORD_CLAIM, MAKE_CLAIM, SAY_STOPPING, DELETE_POD);

    static final List<DrillStep> BEFORE_THE_POD = List.of(NAMESPACE, POLICY, SECRET, HOME, SAY_STARTING);
    static final List<DrillStep> AFTER_THE_POD = List.of(SAY_STOPPED, DELETE_SECRET);

    enum Journey {
        LAUNCH,
        CLAIM,
        STOP
    }

    final Journey journey;

    private final Pattern line;
    private final String phase;

    DrillStep(Journey journey, String line, String phase) {
        this.journey = journey;
        this.line = Pattern.compile(line + "(\\?.*)?");
        this.phase = phase;
    }

    boolean isTakenBy(ApiProxy.Request request) {
        return line.matcher(request.line()).matches()
                && (phase.isEmpty() || request.body().contains("\"phase\":\"" + phase + "\""));
    }
}

package dev.podbroker.controller;

import dev.podbroker.catalog.Cause;
import dev.podbroker.session.Instance;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Asks the back end why an instance is slow or has ended. Each question is a call, and in a crowd every start is slow. */
final class Examinations {
    /** Most starts are over by then, and need no explaining. An explanation is kept for as long. */
    static final Duration PAUSE = Duration.ofSeconds(3);

    private record Finding(
            String uid, @Nullable Cause own, @Nullable Cause found, Instant until) {
        boolean holdsFor(Instance instance, Instant now) {
            return uid.equals(instance.uid()) && Objects.equals(own, instance.cause()) && now.isBefore(until);
        }
    }

    private final UnaryOperator<Instance> examine;
    private final Map<String, Finding> findings = new ConcurrentHashMap<>();

    Examinations(UnaryOperator<Instance> examine) {
        this.examine = examine;
    }

    Instance of(Instance instance, Instant now) {
        if (instance.state() != Instance.State.PENDING) {
            forget(instance.sessionId());
            return instance.state() == Instance.State.EXITED ? examine.apply(instance) : instance;
        }
        if (!now.isAfter(instance.createdAt().plus(PAUSE))) {
            return instance;
        }
        Finding known = findings.get(instance.sessionId());
        if (known != null && known.holdsFor(instance, now)) {
            return instance.with(instance.state(), known.found());
        }
        Instance examined = examine.apply(instance);
        if (examined.state() == Instance.State.PENDING) {
            findings.put(
                    instance.sessionId(),
                    new Finding(instance.uid(), instance.cause(), examined.cause(), now.plus(PAUSE)));
        }
        return examined;
    }

    void forget(String sessionId) {
        findings.remove(sessionId);
    }
}

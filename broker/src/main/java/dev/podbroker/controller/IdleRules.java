package dev.podbroker.controller;

import dev.podbroker.catalog.App;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Since when this controller has known each app's idle time-out. Gateways report use at a pace that depends on it. */
final class IdleRules {
    private record Rule(Optional<Duration> timeout, Instant since) {}

    private final Map<String, Rule> rules = new ConcurrentHashMap<>();

    Instant knownSince(App app, Instant now) {
        Optional<Duration> timeout = app.idleTimeout();
        return rules.merge(
                        app.name(),
                        new Rule(timeout, now),
                        (old, next) -> old.timeout().equals(timeout) ? old : next)
                .since();
    }

    void forget(String app) {
        rules.remove(app);
    }
}

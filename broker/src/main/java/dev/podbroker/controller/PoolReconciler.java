package dev.podbroker.controller;

import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Catalog;
import dev.podbroker.crds.PoolStatus;
import dev.podbroker.session.Backend;
import dev.podbroker.session.Instance;
import dev.podbroker.session.Launch;
import dev.podbroker.session.StartException;
import dev.podbroker.settings.Routing;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gathers the facts about one app's pool, has them planned, and carries the plan out. */
final class PoolReconciler {
    /** Schedules and time limits are looked at this often. It costs no call. */
    private static final Duration REVIEW = Duration.ofSeconds(5);

    /** A large pool fills over several passes, so that it sees an edit or a failure meanwhile. */
    private static final int MOST_STARTS_A_PASS = 10;

    private final Backend backend;
    private final Catalog catalog;
    private final Prober prober;
    private final Checkups checkups;
    private final Claims claims;
    private final Routing routing;
    private final Clock clock;
    private final Map<String, Memory> memories = new ConcurrentHashMap<>();
    private final Map<String, PoolStatus> statuses = new ConcurrentHashMap<>();
    private final Map<String, Set<String>> probed = new ConcurrentHashMap<>();

    /** What has happened since the app began to run what it runs now. */
    private record Memory(String template, Instant since, Setbacks setbacks) {}

    PoolReconciler(
            Backend backend,
            Catalog catalog,
            Prober prober,
            Checkups checkups,
            Claims claims,
            Routing routing,
            Clock clock) {
        this.backend = backend;
        this.catalog = catalog;
        this.prober = prober;
        this.checkups = checkups;
        this.claims = claims;
        this.routing = routing;
        this.clock = clock;
    }

    /** Whether the spare runs untroubled, and has answered. */
    static boolean isReady(Instance spare, Prober prober) {
        return spare.state() == Instance.State.STARTED
                && spare.cause() == null
                && (spare.answering() || prober.hasAnswered(spare));
    }

    /** Whether a session may be given the spare. */
    static boolean isOnOffer(Instance spare, Prober prober, Checkups checkups) {
        return isReady(spare, prober) && !checkups.doubts(spare);
    }

    /** As of the last pass. Empty for an app without a pool. */
    Optional<PoolStatus> statusOf(String app) {
        return Optional.ofNullable(statuses.get(app));
    }

    Optional<Duration> reconcile(String name) {
        App app = catalog.find(name).orElse(null);
        List<Instance> found = backend.workloads().spares().all().stream()
                .filter(spare -> spare.stamp().app().equals(name))
                .toList();
        Instant now = clock.instant();
        probe(name, found);
        checkups.follow(
                name, found.stream().filter(spare -> isReady(spare, prober)).toList(), now);
        List<Instance> spares = found.stream().map(checkups::judged).toList();
        if (spares.isEmpty() && (app == null || app.spec().warmPool == null)) {
            memories.remove(name);
            statuses.remove(name);
            return Optional.empty();
        }
        Memory memory = memoryOf(name, app, now);
        Set<String> ready = spares.stream()
                .filter(spare -> isReady(spare, prober))
                .map(Instance::uid)
                .collect(Collectors.toSet());
        PoolPlanner.PoolPlan plan = PoolPlanner.plan(
                new PoolPlanner.PoolFacts(app, spares, ready, claims.reservedUids(), memory.since(), now));
        Setbacks setbacks = memory.setbacks();
        plan.current().stream()
                .filter(spare -> ready.contains(spare.uid()))
                .forEach(spare -> setbacks.answered(spare.createdAt()));
        if (plan.failure() != null) {
            setbacks.failed(plan.failure(), now);
        }
        plan.discard().forEach(backend.workloads().spares()::discard);
        if (app != null && !now.isBefore(setbacks.retryAt())) {
            refill(app, plan, setbacks);
        }
        statuses.put(name, status(plan, setbacks));
        Duration untilRetry = Duration.between(now, setbacks.retryAt());
        return Optional.of(now.isBefore(setbacks.retryAt()) ? Collections.min(List.of(untilRetry, REVIEW)) : REVIEW);
    }

    private void refill(App app, PoolPlanner.PoolPlan plan, Setbacks setbacks) {
        // After a failure, one spare at a time shows whether the cause has passed.
        int starting = plan.current().size() - plan.readyCurrent();
        int most = setbacks.cause().isPresent() ? 1 - starting : MOST_STARTS_A_PASS;
        try {
            for (int i = 0; i < Math.min(most, plan.missing()); i++) {
                backend.workloads()
                        .start(Launch.spare(app, routing, backend.keys().keys()));
            }
        } catch (StartException e) {
            setbacks.failed(e.why(), clock.instant());
        }
    }

    private void probe(String app, List<Instance> spares) {
        Set<String> names = spares.stream().map(Instance::name).collect(Collectors.toSet());
        Set<String> before = names.isEmpty() ? probed.remove(app) : probed.put(app, names);
        Stream.ofNullable(before)
                .flatMap(Set::stream)
                .filter(name -> !names.contains(name))
                .forEach(prober::forget);
        spares.stream().filter(spare -> spare.state() == Instance.State.STARTED).forEach(prober::probe);
    }

    private Memory memoryOf(String name, @Nullable App app, Instant now) {
        String template = app == null ? "" : app.revision() + app.spec().defaultTier;
        return memories.merge(
                name,
                new Memory(template, now, new Setbacks()),
                (known, fresh) -> known.template().equals(template) ? known : fresh);
    }

    private static PoolStatus status(PoolPlanner.PoolPlan plan, Setbacks setbacks) {
        PoolStatus status = new PoolStatus();
        status.size = plan.size();
        status.ready = plan.readyCurrent() + plan.readyOutdated();
        status.outdated = plan.readyOutdated();
        if (plan.readyCurrent() < plan.size()) {
            setbacks.cause().or(() -> Optional.ofNullable(plan.waitingFor())).ifPresent(cause -> {
                status.reason = cause.reason();
                status.message = cause.message();
            });
        }
        return status;
    }
}

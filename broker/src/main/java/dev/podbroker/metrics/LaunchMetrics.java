package dev.podbroker.metrics;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Catalog;
import dev.podbroker.crds.AppStatus;
import dev.podbroker.crds.Phase;
import dev.podbroker.crds.PoolStatus;
import dev.podbroker.session.Instance;
import dev.podbroker.session.Instances;
import dev.podbroker.session.Session;
import dev.podbroker.session.SessionIndex;
import dev.podbroker.store.Subscription;
import io.prometheus.metrics.core.metrics.Counter;
import io.prometheus.metrics.core.metrics.Histogram;
import io.prometheus.metrics.core.metrics.StatefulMetric;
import java.time.Clock;
import java.time.Instant;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Counts and times launches by watching sessions and their instances, by the leader's own clock. */
public final class LaunchMetrics {
    private static final double[] BOUNDS = {0.1, 0.25, 0.5, 1, 2, 4, 8, 15, 30, 60, 120, 300, 900, 3600};

    /** The order is that of a launch. */
    private enum Stage {
        QUEUE,
        CREATE,
        START,
        ANSWER
    }

    private record Seen(Phase phase, long run) {}

    /** When each stage was first seen. One that passed between two looks is absent. */
    private record Timing(long run, Instant asked, EnumMap<Stage, Instant> began) {}

    private final Catalog catalog;
    private final SessionIndex index;
    private final Instances instances;
    private final Clock clock;
    private final Counter launches;
    private final Counter claims;
    private final Histogram durations;
    private final Histogram stages;
    private final Map<String, Seen> seen = new HashMap<>();
    private final Map<String, Timing> timings = new HashMap<>();

    public LaunchMetrics(Meters meters, Catalog catalog, SessionIndex index, Instances instances, Clock clock) {
        this.catalog = catalog;
        this.index = index;
        this.instances = instances;
        this.clock = clock;
        launches = meters.counter("launches", "Launches that ended in Running or Failed.", "app", "result");
        claims = meters.counter(
                "pool_claims", "Launches of apps with a pool, by whether they got a warm pod.", "app", "result");
        durations = meters.histogram("launch_duration_seconds", "From the wish to Running.", BOUNDS, "app", "source");
        stages = meters.histogram("launch_stage_seconds", "The stages of launches that ran.", BOUNDS, "app", "stage");
        catalog.watch(this::onApp);
    }

    /** For one term of leadership. Launches that are under way already are counted, but not timed. */
    public synchronized Subscription lead() {
        seen.clear();
        timings.clear();
        catalog.all().forEach(app -> onApp(app.name()));
        index.all().forEach(session -> seen.put(session.id(), new Seen(session.phase(), session.admittedRun())));
        return index.watch(key -> look(key.id())).and(instances.watch(this::look));
    }

    /** An app's series begin at zero, so that a rate shows the first launch, and they go when it does. */
    private synchronized void onApp(String name) {
        App app = catalog.find(name).orElse(null);
        if (app == null) {
            for (StatefulMetric<?, ?> metric : List.<StatefulMetric<?, ?>>of(launches, claims, durations, stages)) {
                metric.removeIf(labels -> labels.get(0).equals(name));
            }
            return;
        }
        Stream.of("running", "failed").forEach(result -> launches.initLabelValues(name, result));
        durations.initLabelValues(name, "cold");
        Stream.of(Stage.values()).forEach(stage -> stages.initLabelValues(name, labelOf(stage)));
        if (app.spec().warmPool != null) {
            Stream.of("hit", "miss").forEach(result -> claims.initLabelValues(name, result));
            durations.initLabelValues(name, "warm");
        }
    }

    private synchronized void look(String id) {
        Session session = index.byId(id).orElse(null);
        if (session == null) {
            seen.remove(id);
            timings.remove(id);
            return;
        }
        Seen now = new Seen(session.phase(), session.admittedRun());
        Seen before = seen.put(id, now);
        if (session.launchPending() || isUnderWay(now)) {
            follow(session, before != null && isUnderWay(before) && before.run() >= session.run());
            return;
        }
        Timing timing = timings.remove(id);
        App app = catalog.find(session.key().app()).orElse(null);
        boolean sameRun = before != null && before.run() == now.run() && !isUnderWay(before);
        // A launch that was refused was never admitted, and a session that fails later has been counted already.
        if (app == null || sameRun || now.run() < session.run()) {
            return;
        }
        if (now.phase() == Phase.RUNNING) {
            count(app, session, timing);
        } else if (now.phase() == Phase.FAILED) {
            launches.labelValues(app.name(), "failed").inc();
        }
    }

    private void follow(Session session, boolean begunBefore) {
        Instant now = clock.instant();
        Timing timing = timings.get(session.id());
        if (timing == null && begunBefore) {
            return;
        }
        if (timing == null || timing.run() != session.run()) {
            timing = new Timing(session.run(), now, new EnumMap<>(Stage.class));
            timings.put(session.id(), timing);
        }
        Stage stage = stageOf(session);
        if (stage == Stage.QUEUE) {
            timing.began().clear();
            timing.began().put(stage, timing.asked());
        } else {
            timing.began().putIfAbsent(stage, now);
        }
    }

    private Stage stageOf(Session session) {
        return instances
                .find(session.id())
                .filter(instance -> instance.alive() && instance.stamp().run() >= session.run())
                .map(instance -> instance.state() == Instance.State.PENDING ? Stage.START : Stage.ANSWER)
                .orElse(session.phase() == Phase.QUEUED ? Stage.QUEUE : Stage.CREATE);
    }

    private void count(App app, Session session, @Nullable Timing timing) {
        // A status names its warm pod before the claim is made, and a cold one only once it has answered.
        boolean warm = instances
                .find(session.id())
                .map(instance -> instance.stamp().warmName() != null)
                .orElse(true);
        if (timing != null) {
            Instant end = clock.instant();
            durations.labelValues(app.name(), warm ? "warm" : "cold").observe(Meters.seconds(timing.asked(), end));
            for (Stage stage : List.of(Stage.ANSWER, Stage.START, Stage.CREATE, Stage.QUEUE)) {
                Instant began = timing.began().get(stage);
                if (began != null) {
                    stages.labelValues(app.name(), labelOf(stage)).observe(Meters.seconds(began, end));
                    end = began;
                }
            }
        }
        if (warm || wantsPool(app)) {
            claims.labelValues(app.name(), warm ? "hit" : "miss").inc();
        }
        launches.labelValues(app.name(), "running").inc();
    }

    /** A pool that its schedule has emptied misses nothing. */
    private static boolean wantsPool(App app) {
        AppStatus status = app.stored().status();
        PoolStatus pool = status == null ? null : status.warmPool;
        return pool != null && requireNonNullElse(pool.size, 0) > 0;
    }

    private static boolean isUnderWay(Seen state) {
        return state.phase() == Phase.QUEUED || state.phase() == Phase.STARTING;
    }

    private static String labelOf(Stage stage) {
        return stage.name().toLowerCase(Locale.ROOT);
    }
}

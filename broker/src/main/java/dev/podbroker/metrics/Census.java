package dev.podbroker.metrics;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Catalog;
import dev.podbroker.catalog.Tier;
import dev.podbroker.crds.AppStatus;
import dev.podbroker.crds.Phase;
import dev.podbroker.crds.PoolStatus;
import dev.podbroker.session.Instances;
import dev.podbroker.session.Session;
import dev.podbroker.session.SessionIndex;
import dev.podbroker.store.Subscription;
import io.prometheus.metrics.core.metrics.GaugeWithCallback;
import java.time.Clock;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** How apps and sessions stand. Every replica could count them, so only the leader does, and sums come out right. */
public final class Census {
    /** Anyone may name an app or a tier that does not exist, so all such share a label. */
    private static final String UNKNOWN = "(unknown)";

    private final Catalog catalog;
    private final SessionIndex index;
    private final Instances instances;
    private final Clock clock;
    private volatile boolean leading;

    public Census(Meters meters, Catalog catalog, SessionIndex index, Instances instances, Clock clock) {
        this.catalog = catalog;
        this.index = index;
        this.instances = instances;
        this.clock = clock;
        meters.flag("leader", "Whether this controller holds the Lease.", () -> leading);
        meters.gauge("sessions", "Sessions.", ifLeading(this::sessions), "app", "tier", "phase");
        meters.gauge(
                "queue_wait_seconds",
                "How long the first in an app's queue has waited.",
                ifLeading(this::waits),
                "app");
        meters.gauge("app_faulty", "Whether a fault keeps an app from being launched.", ifLeading(this::faults), "app");
        meters.gauge("pool_pods", "Warm pods that are wanted, and ready.", ifLeading(this::pools), "app", "state");
    }

    /** For one term of leadership. */
    public Subscription lead() {
        leading = true;
        return () -> leading = false;
    }

    private Consumer<GaugeWithCallback.Callback> ifLeading(Consumer<GaugeWithCallback.Callback> read) {
        return out -> {
            if (leading) {
                read.accept(out);
            }
        };
    }

    private void sessions(GaugeWithCallback.Callback out) {
        Map<List<String>, Integer> counts = new HashMap<>();
        for (App app : catalog.all()) {
            List<String> tiers = app.tiers().isEmpty()
                    ? List.of("")
                    : app.tiers().stream().map(Tier::name).toList();
            for (Phase phase : Phase.values()) {
                tiers.forEach(tier -> counts.put(List.of(app.name(), tier, phase.label()), 0));
            }
        }
        for (Session session : index.all()) {
            App app = catalog.find(session.key().app()).orElse(null);
            String phase = session.phase().label();
            counts.merge(
                    app == null ? List.of(UNKNOWN, "", phase) : List.of(app.name(), tierOf(session, app), phase),
                    1,
                    Integer::sum);
        }
        counts.forEach((labels, count) -> out.call(count, labels.toArray(String[]::new)));
    }

    /** The one that it runs on, or else would. */
    private String tierOf(Session session, App app) {
        return instances
                .find(session.id())
                .map(instance -> instance.stamp().tier())
                .or(() -> Optional.ofNullable(session.choices().nodeTier()))
                .map(name -> app.tier(name).isPresent() ? name : UNKNOWN)
                .or(() -> app.defaultTier().map(Tier::name))
                .orElse("");
    }

    private void waits(GaugeWithCallback.Callback out) {
        Instant now = clock.instant();
        Map<String, Instant> first = new HashMap<>();
        catalog.all().forEach(app -> first.put(app.name(), now));
        for (Session session : index.all()) {
            Session.parseTime(session.status().queuedAt)
                    .ifPresent(since -> first.computeIfPresent(
                            session.key().app(), (app, known) -> since.isBefore(known) ? since : known));
        }
        first.forEach((app, since) -> out.call(Meters.seconds(since, now), app));
    }

    private void faults(GaugeWithCallback.Callback out) {
        for (App app : catalog.all()) {
            boolean faulty =
                    !app.disabled() && app.fault().or(app::reportedFault).isPresent();
            out.call(faulty ? 1 : 0, app.name());
        }
    }

    private void pools(GaugeWithCallback.Callback out) {
        for (App app : catalog.all()) {
            AppStatus status = app.stored().status();
            PoolStatus pool = status == null ? null : status.warmPool;
            if (pool != null) {
                out.call(requireNonNullElse(pool.size, 0), app.name(), "wanted");
                out.call(requireNonNullElse(pool.ready, 0), app.name(), "ready");
            }
        }
    }
}

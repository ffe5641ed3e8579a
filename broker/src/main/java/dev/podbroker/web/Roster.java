package dev.podbroker.web;

import dev.podbroker.catalog.Catalog;
import dev.podbroker.catalog.Options;
import dev.podbroker.catalog.Tier;
import dev.podbroker.crds.Phase;
import dev.podbroker.identity.User;
import dev.podbroker.identity.UserRecords;
import dev.podbroker.session.Backend;
import dev.podbroker.session.Instance;
import dev.podbroker.session.Instances;
import dev.podbroker.session.PodFacts;
import dev.podbroker.session.Session;
import dev.podbroker.session.SessionIndex;
import dev.podbroker.session.SessionView;
import dev.podbroker.session.SessionViews;
import java.time.Clock;
import java.time.Instant;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToIntFunction;
import org.springframework.stereotype.Component;

/** Everybody's sessions, from memory. */
@Component
final class Roster {
    private final Catalog catalog;
    private final SessionIndex index;
    private final SessionViews views;
    private final Instances instances;
    private final UserRecords users;
    private final Clock clock;

    /** How many sessions there are in each phase. */
    record Counts(
            int running, int starting, int queued, int sleeping, int failed, int stopping, int stopped, int total) {
        static Counts of(List<AdminSession> sessions) {
            Map<Phase, Integer> byPhase = new EnumMap<>(Phase.class);
            sessions.forEach(session -> byPhase.merge(session.phase(), 1, Integer::sum));
            ToIntFunction<Phase> count = phase -> byPhase.getOrDefault(phase, 0);
            return new Counts(
                    count.applyAsInt(Phase.RUNNING),
                    count.applyAsInt(Phase.STARTING),
                    count.applyAsInt(Phase.QUEUED),
                    count.applyAsInt(Phase.SLEEPING),
                    count.applyAsInt(Phase.FAILED),
                    count.applyAsInt(Phase.STOPPING),
                    count.applyAsInt(Phase.STOPPED),
                    sessions.size());
        }

        /** Those that pages show as tiles, by the phase's label. */
        public Map<String, Integer> tiles() {
            Map<String, Integer> tiles = new LinkedHashMap<>();
            tiles.put(Phase.RUNNING.label(), running);
            tiles.put(Phase.STARTING.label(), starting);
            tiles.put(Phase.QUEUED.label(), queued);
            tiles.put(Phase.SLEEPING.label(), sleeping);
            tiles.put(Phase.FAILED.label(), failed);
            return tiles;
        }
    }

    Roster(Catalog catalog, SessionIndex index, SessionViews views, Backend backend, UserRecords users, Clock clock) {
        this.catalog = catalog;
        this.index = index;
        this.views = views;
        this.instances = backend.instances();
        this.users = users;
        this.clock = clock;
    }

    List<AdminSession> all() {
        return index.all().stream().map(this::of).toList();
    }

    Session require(String id) {
        return index.byId(id).orElseThrow(() -> new Failure(404, "SessionNotFound", "There is no session " + id + "."));
    }

    AdminSession of(Session session) {
        SessionView view = views.of(session);
        User owner = session.key().user();
        Optional<Instance> instance = instances.find(session.id()).filter(found -> found.belongsTo(owner));
        // What runs is on the tier that it was started on, whatever has become of the app or the choice since.
        Optional<Tier> next = instance.isPresent()
                ? Optional.empty()
                : catalog.find(view.app())
                        .flatMap(app -> app.tier(session.spec().nodeTier)
                                .or(() -> Options.usualTier(app, users.onRecord(owner, clock.instant()))));
        return new AdminSession(
                view.id(),
                view.app(),
                view.name(),
                owner.address(),
                view.phase(),
                view.reason(),
                view.message(),
                view.phase() == session.phase() ? session.status().phaseSince : null,
                session.activeAt().map(Instant::toString).orElse(null),
                view.stopsAt(),
                view.stopReason(),
                view.queuePosition(),
                instance.map(found -> found.stamp().tier())
                        .or(() -> next.map(Tier::name))
                        .orElse(null),
                instance.map(found -> found.stamp().nodeLabel())
                        .or(() -> next.map(Tier::nodeLabel))
                        .orElse(null),
                instance.map(Instance::name).orElse(null),
                instance.map(Instance::pod).map(PodFacts::node).orElse(null),
                view.revision(),
                view.newRevision(),
                session.wanted() && view.phase() != Phase.STOPPED);
    }
}

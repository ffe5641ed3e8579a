package dev.podbroker.session;

import dev.podbroker.catalog.Catalog;
import dev.podbroker.catalog.Cause;
import dev.podbroker.catalog.Choices;
import dev.podbroker.crds.Phase;
import dev.podbroker.crds.SessionStatus;
import dev.podbroker.identity.User;
import dev.podbroker.settings.Addresses;
import dev.podbroker.store.Subscription;
import dev.podbroker.store.Watchers;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** What gateways know of sessions: the stored status, squared with the wish and with the instance as seen from here. */
public final class SessionViews {
    private final Catalog catalog;
    private final SessionIndex index;
    private final Instances instances;
    private final Addresses addresses;

    /** By user, since thousands may have a page open, and a change concerns one of them. */
    private final Map<User, Watchers<User>> watchers = new ConcurrentHashMap<>();

    public SessionViews(Catalog catalog, SessionIndex index, Instances instances, Addresses addresses) {
        this.catalog = catalog;
        this.index = index;
        this.instances = instances;
        this.addresses = addresses;
        index.watch(key -> announce(key.user()));
        instances.watch(
                id -> index.byId(id).ifPresent(session -> announce(session.key().user())));
    }

    /** A session that was never launched is Stopped. */
    public SessionView of(SessionKey key) {
        return index.find(key)
                .map(this::of)
                .orElseGet(() -> new SessionView(
                        key.app(),
                        key.name(),
                        key.id(),
                        Phase.STOPPED,
                        null,
                        null,
                        url(key, null),
                        null,
                        null,
                        false,
                        null,
                        null,
                        null,
                        null,
                        null,
                        null,
                        null,
                        Map.of()));
    }

    public List<SessionView> of(User user) {
        return index.of(user).stream()
                .map(this::of)
                .sorted(Comparator.comparing(SessionView::id))
                .toList();
    }

    public SessionView of(Session session) {
        Instance instance = serving(session).orElse(null);
        Phase phase = phase(session, instance != null);
        // The stored reason and times belong to the stored phase.
        SessionStatus status =
                phase == session.phase() && !session.launchPending() ? session.status() : new SessionStatus();
        Choices choices = session.choices();
        Optional<Cause> byAdmin = AdminStops.causeOf(session);
        return new SessionView(
                session.key().app(),
                session.key().name(),
                session.id(),
                phase,
                byAdmin.map(Cause::reason).orElse(status.reason),
                byAdmin.map(Cause::message).orElse(status.message),
                url(session.key(), instance),
                status.stopsAt,
                status.stopReason,
                Boolean.TRUE.equals(status.stopsSoon),
                status.extendableUntil,
                HomeView.of(session).orElse(null),
                status.queuePosition,
                status.revision,
                phase == Phase.RUNNING ? status.newRevision : null,
                instance == null ? choices.nodeTier() : instance.stamp().tier(),
                choices.imageTag(),
                choices.params());
    }

    /** The instance that requests for this session go to. */
    public Optional<Instance> serving(Session session) {
        if (!session.wanted() || session.phase() != Phase.RUNNING || session.launchPending()) {
            return Optional.empty();
        }
        return instances
                .find(session.id())
                .filter(instance -> instance.state() == Instance.State.STARTED
                        && instance.uid().equals(session.status().instance)
                        && instance.belongsTo(session.key().user()));
    }

    /** Calls back when one of the user's sessions may have changed. The watcher must not block. */
    public Subscription watch(User user, Runnable changed) {
        synchronized (watchers) {
            Watchers<User> own = watchers.computeIfAbsent(user, absent -> new Watchers<>());
            Subscription forget = () -> forgetIfUnwatched(user);
            return forget.and(own.add(owner -> changed.run()));
        }
    }

    private void forgetIfUnwatched(User user) {
        synchronized (watchers) {
            watchers.computeIfPresent(user, (same, own) -> own.isEmpty() ? null : own);
        }
    }

    private void announce(User user) {
        Watchers<User> own = watchers.get(user);
        if (own != null) {
            own.announce(user);
        }
    }

    private static Phase phase(Session session, boolean serving) {
        if (!session.wanted()) {
            return session.observed() || session.phase() == Phase.STOPPED ? session.phase() : Phase.STOPPING;
        }
        boolean behind = session.launchPending() || (session.phase() == Phase.RUNNING && !serving);
        return behind ? Phase.STARTING : session.phase();
    }

    private String url(SessionKey key, @Nullable Instance instance) {
        return SessionUrls.of(addresses, key, catalog.find(key.app()).orElse(null), instance);
    }
}

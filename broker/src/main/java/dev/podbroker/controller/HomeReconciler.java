package dev.podbroker.controller;

import dev.podbroker.catalog.Catalog;
import dev.podbroker.catalog.Cause;
import dev.podbroker.crds.HomeStatus;
import dev.podbroker.crds.SessionSpec;
import dev.podbroker.crds.SessionStatus;
import dev.podbroker.session.HomeView;
import dev.podbroker.session.Homes;
import dev.podbroker.session.Instances;
import dev.podbroker.session.Session;
import dev.podbroker.session.SessionIndex;
import dev.podbroker.store.Json;
import dev.podbroker.store.Shelf;
import dev.podbroker.store.StaleWriteException;
import dev.podbroker.store.Store;
import dev.podbroker.store.StoreException;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Quantity;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Shows each session's home in its status, grows it with its app, and deletes it when the session's spec names it. It
 * takes turns with the session's reconciler, so that no start comes between a look at the instance and a deletion.
 */
final class HomeReconciler {
    private static final Logger log = LoggerFactory.getLogger(HomeReconciler.class);

    /** No watch tells of a storage class that allows more, or of a quota that was raised. */
    static final Duration RETRY_GROWTH = Duration.ofMinutes(5);

    private static final Duration RETRY_DELETION = Duration.ofSeconds(15);
    private static final Cause IN_USE = new Cause("InUse", "The files will be deleted once the session is stopped.");

    /** A request that the back end turned down, and that is not made again before its time. */
    private record Setback(List<?> request, Cause cause, Instant retryAt) {}

    private final Shelf<SessionSpec, SessionStatus> shelf;
    private final Instances instances;
    private final Homes homes;
    private final Catalog catalog;
    private final SessionIndex index;
    private final Clock clock;
    private final Map<String, Setback> setbacks = new ConcurrentHashMap<>();

    HomeReconciler(Store store, Instances instances, Homes homes, Catalog catalog, SessionIndex index, Clock clock) {
        this.shelf = store.sessions();
        this.instances = instances;
        this.homes = homes;
        this.catalog = catalog;
        this.index = index;
        this.clock = clock;
    }

    /** A task that sees to the home, and then does the rest of a session's work. */
    Function<String, Optional<Duration>> before(Function<String, Optional<Duration>> rest) {
        return id -> Stream.of(reconcile(id), rest.apply(id))
                .flatMap(Optional::stream)
                .min(Comparator.naturalOrder());
    }

    /** Returns how long until the home needs another look, if it does. */
    Optional<Duration> reconcile(String id) {
        Setback last = setbacks.remove(id);
        Session session = index.byId(id).orElse(null);
        if (session == null) {
            return Optional.empty();
        }
        Cause remark = homes.find(session.key())
                .flatMap(home -> tend(session, home, last))
                .orElse(null);
        show(
                session,
                homes.find(session.key()).map(home -> statusOf(home, remark)).orElse(null));
        return Optional.ofNullable(setbacks.get(id))
                .map(setback -> Duration.between(clock.instant(), setback.retryAt()));
    }

    private Optional<Cause> tend(Session session, Homes.Volume home, @Nullable Setback last) {
        if (home.deleting()) {
            return Optional.empty();
        }
        return home.uid().equals(session.spec().deleteHome) ? delete(session, home, last) : grow(session, home, last);
    }

    /** Not between two pods of a session that is meant to run, as after an eviction, nor while it merely sleeps. */
    private Optional<Cause> delete(Session session, Homes.Volume home, @Nullable Setback last) {
        if (session.wanted() || instances.find(session.id()).isPresent()) {
            return Optional.of(IN_USE);
        }
        return attempt(
                session,
                last,
                List.of(home.uid(), session.stored().generation()),
                RETRY_DELETION,
                why -> new Cause(HomeView.CANNOT_DELETE, "The files could not be deleted. " + why),
                () -> {
                    requireCurrent(session);
                    homes.delete(session.key(), home.uid());
                    log.info("Deleted the home {} of {}, as its session asked", home.uid(), session.id());
                });
    }

    private Optional<Cause> grow(Session session, Homes.Volume home, @Nullable Setback last) {
        Quantity asked = home.askedSize();
        Quantity wanted = catalog.find(session.key().app())
                .filter(app -> app.fault().isEmpty())
                .map(app -> app.spec().home)
                .map(spec -> spec.size)
                .orElse(null);
        Quantity size = home.size();
        if (wanted == null
                || asked == null
                || size == null
                || wanted.compareTo(Collections.max(List.of(asked, size))) <= 0) {
            return Optional.empty();
        }
        return attempt(
                session,
                last,
                List.of(home.uid(), wanted),
                RETRY_GROWTH,
                why -> new Cause(
                        "CannotGrow", "The home stays at " + size + ", and cannot grow to " + wanted + ". " + why),
                () -> homes.grow(session.key(), home.uid(), wanted));
    }

    private Optional<Cause> attempt(
            Session session,
            @Nullable Setback last,
            List<?> request,
            Duration pause,
            Function<String, Cause> explain,
            Runnable action) {
        Instant now = clock.instant();
        Setback setback = last;
        if (setback == null || !setback.request().equals(request) || !now.isBefore(setback.retryAt())) {
            try {
                action.run();
                return Optional.empty();
            } catch (StaleWriteException e) {
                throw e;
            } catch (StoreException e) {
                setback = new Setback(request, explain.apply(String.valueOf(e.getMessage())), now.plus(pause));
            }
        }
        setbacks.put(session.id(), setback);
        return Optional.of(setback.cause());
    }

    /** A deletion cannot be undone, so it does not rest on the word of a cache. */
    private void requireCurrent(Session session) {
        ObjectMeta seen = session.stored().metadata();
        boolean current = shelf.fetch(seen.getName())
                .filter(live -> live.metadata().getUid().equals(seen.getUid())
                        && live.generation() == session.stored().generation())
                .isPresent();
        if (!current) {
            throw new StaleWriteException(seen.getName());
        }
    }

    private void show(Session session, @Nullable HomeStatus home) {
        if (!Json.same(home, session.status().home)) {
            SessionStatus status = Json.convert(session.status(), SessionStatus.class);
            status.home = home;
            shelf.updateStatus(session.stored(), status);
        }
    }

    private static HomeStatus statusOf(Homes.Volume home, @Nullable Cause remark) {
        Cause cause = home.deleting() ? HomeView.DELETING : remark != null ? remark : home.growth();
        HomeStatus status = new HomeStatus();
        status.uid = home.uid();
        status.size = Objects.toString(home.size(), null);
        status.reason = cause == null ? null : cause.reason();
        status.message = cause == null ? null : cause.message();
        return status;
    }
}

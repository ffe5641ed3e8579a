package dev.podbroker.web;

import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Catalog;
import dev.podbroker.crds.Phase;
import dev.podbroker.identity.Caller;
import dev.podbroker.session.Session;
import dev.podbroker.session.SessionIndex;
import dev.podbroker.session.SessionKey;
import dev.podbroker.session.SessionView;
import dev.podbroker.session.SessionViews;
import dev.podbroker.session.Shares;
import dev.podbroker.store.Subscription;
import dev.podbroker.store.Watchers;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Flux;
import reactor.core.publisher.FluxSink;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** The sessions that others have shared with a caller. */
@Controller
final class Invitations {
    /** Anyone can share with anyone, so the list must not be able to grow without end. */
    private static final int MOST = 200;

    /** No watch tells of a share that has run out. */
    private static final Duration REVIEW = Duration.ofMinutes(1);

    private final Shares shares;
    private final Catalog catalog;
    private final SessionIndex index;
    private final SessionViews views;

    /** The ids of the few sessions that are shared with anybody. No other is ever looked at. */
    private final Set<String> withShares = ConcurrentHashMap.newKeySet();

    private final Watchers<SessionKey> watchers = new Watchers<>();

    record Invitation(
            String app,
            String displayName,
            @Nullable String name,
            String owner,
            Phase phase,
            String url,
            String until) {}

    Invitations(Shares shares, Catalog catalog, SessionIndex index, SessionViews views) {
        this.shares = shares;
        this.catalog = catalog;
        this.index = index;
        this.views = views;
        index.watch(this::track);
        index.all().forEach(session -> track(session.key()));
    }

    @GetMapping("/api/v1/shared")
    Mono<Void> list(@RequestAttribute(VisitFilter.CALLER) Caller caller, ServerWebExchange exchange) {
        return of(caller).flatMap(items -> Replies.json(exchange, Map.of("items", items)));
    }

    /** Looks at every shared session, which is too long a job for an event loop. */
    Mono<List<Invitation>> of(Caller caller) {
        return Mono.fromSupplier(() -> among(withShares(), caller)).subscribeOn(Schedulers.parallel());
    }

    /** The list now, and after each change to it. Every shared session is looked at once, and then only those that change. */
    Flux<List<Invitation>> follow(Caller caller) {
        return Flux.defer(() -> {
            Set<SessionKey> shared = ConcurrentHashMap.newKeySet();
            Flux<Boolean> changes = Flux.create(
                    sink -> {
                        Subscription watch = watchers.add(key -> {
                            if (note(key, caller, shared)) {
                                sink.next(true);
                            }
                        });
                        sink.onDispose(watch::close);
                        withShares().forEach(session -> note(session.key(), caller, shared));
                        sink.next(true);
                    },
                    FluxSink.OverflowStrategy.LATEST);
            return Flux.merge(
                            1,
                            changes.subscribeOn(Schedulers.parallel()),
                            Flux.interval(REVIEW).onBackpressureDrop())
                    .publishOn(Schedulers.parallel(), 1)
                    .map(changed -> among(shared.stream().flatMap(key -> index.find(key).stream()), caller))
                    .distinctUntilChanged();
        });
    }

    private void track(SessionKey key) {
        String id = key.id();
        synchronized (withShares) {
            if (index.byId(id).filter(session -> session.spec().shares != null).isPresent()) {
                withShares.add(id);
            } else if (!withShares.remove(id)) {
                return;
            }
        }
        watchers.announce(key);
    }

    private Stream<Session> withShares() {
        return withShares.stream().flatMap(id -> index.byId(id).stream());
    }

    /** Keeps the set true for one session, and returns whether that is or was shared with the caller. */
    private boolean note(SessionKey key, Caller caller, Set<SessionKey> shared) {
        synchronized (shared) {
            if (index.find(key).filter(session -> shares.admit(session, caller)).isPresent()) {
                shared.add(key);
                return true;
            }
            return shared.remove(key);
        }
    }

    private List<Invitation> among(Stream<Session> sessions, Caller caller) {
        return sessions.filter(session -> !session.key().user().equals(caller.user()))
                .flatMap(session -> shares.until(session, caller).map(until -> describe(session, until)).stream())
                .sorted(Comparator.comparing(Invitation::owner).thenComparing(Invitation::url))
                .limit(MOST)
                .toList();
    }

    private Invitation describe(Session session, Instant until) {
        SessionView view = views.of(session);
        String title = catalog.find(view.app()).map(App::displayName).orElse(view.app());
        return new Invitation(
                view.app(),
                title,
                view.name(),
                session.key().user().address(),
                view.phase(),
                view.url(),
                until.toString());
    }
}

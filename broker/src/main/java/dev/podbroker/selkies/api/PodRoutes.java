package dev.podbroker.selkies.api;

import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Catalog;
import dev.podbroker.facade.Facade;
import dev.podbroker.identity.BrokerCookie;
import dev.podbroker.selkies.BundleSessions;
import dev.podbroker.session.SessionKey;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/**
 * What a bundle's pods may ask. A pod of a pool is known by its address, and any other by its {@code CookieValue}. Either
 * gives the status and shutdown of that one session, and nothing else.
 */
final class PodRoutes {
    private static final Set<String> OWN_CLAIM = Set.of("session", "metadata", "shutdown");

    private final Catalog catalog;
    private final BundleSessions bundles;
    private final Sessions sessions;

    PodRoutes(Catalog catalog, BundleSessions bundles, Sessions sessions) {
        this.catalog = catalog;
        this.bundles = bundles;
        this.sessions = sessions;
    }

    CompletableFuture<Facade.Reply> onBroker(Request request) {
        if (request.app().isEmpty()) {
            throw new ApiException(400, "nobody is signed in on this port");
        }
        App app = appOf(request);
        if (Apps.isPool(app)) {
            throw ApiException.movedToPools(app);
        }
        SessionKey key = byCookie(request, 400);
        return switch (request.method() + " " + request.rest()) {
            case "GET " -> Envelopes.now(Envelopes.status(sessions.look(key)));
            case "GET session" -> Envelopes.now(Envelopes.session(sessions.look(key), false));
            case "DELETE " ->
                sessions.stopForPod(request, key).thenApply(stopped -> Envelopes.message(202, "terminating"));
            default -> throw notForPods();
        };
    }

    CompletableFuture<Facade.Reply> onReservation(Request request) {
        Optional<BundleSessions.PoolPod> pod = bundles.poolPodAt(request.call().client());
        if (OWN_CLAIM.contains(request.app()) && request.rest().isEmpty()) {
            return onOwnClaim(request, pod);
        }
        App app = appOf(request);
        if (!Apps.isPool(app)) {
            throw new ApiException(404, app.name() + " has no pool");
        }
        Optional<BundleSessions.PoolPod> own = pod.filter(each -> each.app().equals(app.name()));
        if (own.isPresent() && own.get().sessionId() == null && request.rest().isEmpty()) {
            return Envelopes.now(toFreePod(request));
        }
        SessionKey key = own.flatMap(this::claimOf).orElseGet(() -> byCookie(request, 401));
        return switch (request.method() + " " + request.rest()) {
            case "GET " -> Envelopes.now(ReservationRoutes.status(sessions.look(key)));
            case "DELETE " -> release(request, key);
            default -> throw notForPods();
        };
    }

    private CompletableFuture<Facade.Reply> onOwnClaim(Request request, Optional<BundleSessions.PoolPod> pod) {
        boolean read = request.method().equals("GET");
        if (!read && !request.method().equals("DELETE")) {
            throw new ApiException(400, "this address takes GET and DELETE");
        }
        if (pod.isEmpty()) {
            throw new ApiException(404, "no pod of a pool has the caller's address");
        }
        SessionKey key = claimOf(pod.get())
                .orElseThrow(() -> read ? new ApiException(404, "this pod has not been claimed") : freePodStays());
        return read ? Envelopes.now(Envelopes.session(sessions.look(key), true)) : release(request, key);
    }

    private static Facade.Reply toFreePod(Request request) {
        return switch (request.method()) {
            case "GET" -> new Facade.Reply(204, Map.of(), "");
            case "POST" -> throw new ApiException(400, "a pod cannot make a claim");
            case "DELETE" -> throw freePodStays();
            default -> throw ApiException.allowOnly("GET, DELETE");
        };
    }

    private CompletableFuture<Facade.Reply> release(Request request, SessionKey key) {
        return sessions.stopForPod(request, key).thenApply(stopped -> Envelopes.message(200, "shutdown"));
    }

    /** A disabled app's sessions go on, so their pods must still be able to end them. */
    private App appOf(Request request) {
        return catalog.find(request.app()).orElseThrow(() -> Apps.unknown(request.app()));
    }

    private SessionKey byCookie(Request request, int statusWithout) {
        String value = request.cookie()
                .orElseThrow(() ->
                        new ApiException(statusWithout, "send the cookie " + BrokerCookie.nameForApp(request.app())));
        return bundles.byCookie(request.app(), value)
                .flatMap(sessions::keyOf)
                .orElseThrow(() -> new ApiException(401, "the cookie is not that of a running session of this app"));
    }

    private Optional<SessionKey> claimOf(BundleSessions.PoolPod pod) {
        return Optional.ofNullable(pod.sessionId()).flatMap(bundles::find).flatMap(sessions::keyOf);
    }

    private static ApiException notForPods() {
        return new ApiException(401, "a pod may only read its session's status and end that session");
    }

    private static ApiException freePodStays() {
        return new ApiException(501, "a gateway has no right to delete a pod that nobody has claimed");
    }
}

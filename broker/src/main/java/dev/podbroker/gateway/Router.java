package dev.podbroker.gateway;

import dev.podbroker.audit.Audit;
import dev.podbroker.audit.Event;
import dev.podbroker.catalog.Cause;
import dev.podbroker.catalog.Domains;
import dev.podbroker.facade.Facade;
import dev.podbroker.identity.Caller;
import dev.podbroker.identity.Gate;
import dev.podbroker.identity.Proof;
import dev.podbroker.identity.SignIn;
import dev.podbroker.identity.SignInException;
import dev.podbroker.identity.User;
import dev.podbroker.settings.Addresses;
import dev.podbroker.work.Errands;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.QueryStringEncoder;
import java.net.InetAddress;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/** Checks a request's host, origin and caller, and finds where it goes. Every request passes here. */
final class Router implements Doorman {
    static final String OURS = "/_broker/";

    private final Addresses addresses;
    private final Domains domains;
    private final Gate gate;
    private final HandOff handOff;
    private final SessionRoutes sessions;
    private final Audit audit;

    Router(Addresses addresses, Domains domains, Gate gate, HandOff handOff, SessionRoutes sessions, Audit audit) {
        this.addresses = addresses;
        this.domains = domains;
        this.gate = gate;
        this.handOff = handOff;
        this.sessions = sessions;
        this.audit = audit;
    }

    @Override
    public Decision decide(HttpRequest request, InetAddress peer, InetAddress client) {
        Authority authority = Authority.of(request.headers(), addresses);
        if (authority == null || !request.uri().startsWith("/")) {
            Cause cause = new Cause("BadRequest", "A request needs one Host header, and a path that starts with /.");
            return new Decision.Pass(new Visit.Refused(400, cause, Fetches.wantsPage(request)));
        }
        int query = request.uri().indexOf('?');
        String path = query < 0 ? request.uri() : request.uri().substring(0, query);
        Site site = Site.of(authority.name(), addresses, domains);
        if (site == null) {
            Cause cause = new Cause(
                    "UnknownHost", "This broker does not serve " + authority.name() + ". See its --url setting.");
            audit.refusal(Event.refusal(421, cause.reason(), null, client, authority.name(), Event.startOf(path)));
            return new Decision.Pass(new Visit.Refused(421, cause, false)); // A page's styles would be refused too.
        }
        boolean foreign = Fetches.isForeign(request, authority, () -> site.origin(addresses));
        Site sibling = foreign ? Siblings.of(request, site, addresses, domains) : null;
        Arrival arrival = new Arrival(request, authority, site, path, client, sibling);
        Decision early = foreign ? fromAnotherOrigin(arrival) : beforeSignIn(arrival);
        if (early != null) {
            return audited(arrival, null, early);
        }
        CompletableFuture<Decision> decision = gate.identify(request.headers(), peer, () -> cookieOf(arrival))
                .handle((caller, failure) -> failure != null
                        ? notLetIn(arrival, Errands.unwrap(failure))
                        : route(arrival, caller.orElse(null)));
        return decision.isDone() ? decision.join() : new Decision.Later(decision);
    }

    private static @Nullable Decision fromAnotherOrigin(Arrival arrival) {
        return arrival.sibling() == null ? Siblings.refusal(arrival) : Siblings.preflight(arrival.request());
    }

    /** What is the same for everyone. It must also work for someone whose credentials are refused. */
    private @Nullable Decision beforeSignIn(Arrival arrival) {
        Site site = arrival.site();
        HttpRequest request = arrival.request();
        if (!arrival.path().startsWith(OURS)) {
            return null;
        }
        if (arrival.path().equals(HandOff.ENTER_PATH) && site.kind() != Site.Kind.LAUNCHER) {
            return handOff.enter(site, request.uri(), request.headers())
                    .<Decision>map(Decision.Pass::new)
                    .orElseGet(() -> staleTicket(arrival));
        }
        boolean elsewhere = site.isLauncher() && !addresses.isPublicAddress(site.host());
        if (elsewhere && arrival.path().equals(SignIn.PATH) && gate.signIn().redirects()) {
            return arrival.redirect(addresses.launcherOrigin() + request.uri()); // The provider answers there.
        }
        return Visit.Own.isOpen(arrival.path(), site.isLauncher()) ? arrival.toWeb(null, null, Permit.ALWAYS) : null;
    }

    /** The ticket must not stay in the tab's address, where the app's scripts could read one that they had asked for. */
    private static Decision staleTicket(Arrival arrival) {
        return Fetches.wantsPage(arrival.request()) && !arrival.request().uri().equals(HandOff.ENTER_PATH)
                ? arrival.redirect(HandOff.ENTER_PATH)
                : arrival.refuse(
                        403,
                        "StaleTicket",
                        "This link has expired, or was made for another browser. Allow cookies, and open the app"
                                + " from the launcher again.");
    }

    private Optional<Proof> cookieOf(Arrival arrival) {
        HttpHeaders headers = arrival.request().headers();
        Optional<Proof> handedOver = arrival.site().kind() == Site.Kind.LAUNCHER
                ? Optional.empty()
                : handOff.recognise(arrival.site(), headers);
        return handedOver.isPresent() || !arrival.site().isLauncher()
                ? handedOver
                : gate.signIn().cookie().flatMap(cookie -> cookie.read(headers));
    }

    private Decision notLetIn(Arrival arrival, RuntimeException failure) {
        if (failure instanceof RejectedExecutionException) {
            return arrival.refuse(503, "Overloaded", "The broker has too much to do. Try again shortly.");
        }
        if (!(failure instanceof SignInException refused)) {
            throw failure;
        }
        if (isSignOut(arrival) && refused.status() != 503) {
            return arrival.toWeb(null, null, Permit.ALWAYS);
        }
        return audited(
                arrival, refused.user(), arrival.refuse(refused.status(), refused.reason(), refused.getMessage()));
    }

    private Decision route(Arrival arrival, @Nullable Caller caller) {
        if (caller == null) {
            return audited(arrival, null, signedOut(arrival));
        }
        Decision decision =
                arrival.site().isLauncher() ? onLauncher(arrival, caller) : sessions.onOwnHost(arrival, caller);
        return audited(arrival, caller.user(), decision);
    }

    /** Only a navigation begins a sign-in, so that background requests set no cookies. */
    private Decision signedOut(Arrival arrival) {
        HttpRequest request = arrival.request();
        Site site = arrival.site();
        if (isSignOut(arrival)) {
            return arrival.toWeb(null, null, Permit.ALWAYS);
        }
        if (Fetches.wantsPage(request) && site.kind() != Site.Kind.LAUNCHER) {
            return new Decision.Pass(handOff.begin(site, request.uri(), request.headers()));
        }
        if (Fetches.wantsPage(request) && gate.signIn().redirects()) {
            QueryStringEncoder link = new QueryStringEncoder(addresses.launcherOrigin() + SignIn.PATH);
            link.addParam("next", request.uri());
            return arrival.redirect(link.toString());
        }
        if (site.isLauncher() && Facade.covers(arrival.path())) {
            return arrival.toWeb(null, null, Permit.ALWAYS); // It has answers of its own for that.
        }
        return arrival.refuse(
                401,
                SignInException.SIGNED_OUT,
                site.isLauncher()
                        ? gate.signIn().advice()
                        : "Open this session from the launcher, or send credentials.");
    }

    private Decision onLauncher(Arrival arrival, Caller caller) {
        String path = arrival.path();
        if (path.equals(Visits.PATH)) {
            return arrival.notFound();
        }
        if (path.equals("/") || path.startsWith("/api/") || path.startsWith(OURS) || Facade.covers(path)) {
            return arrival.toWeb(caller, null, () -> gate.again(caller).isPresent());
        }
        return sessions.onLauncher(arrival, caller);
    }

    private static boolean isSignOut(Arrival arrival) {
        return arrival.site().isLauncher() && arrival.path().equals(SignIn.SIGN_OUT_PATH);
    }

    private Decision audited(Arrival arrival, @Nullable User user, Decision decision) {
        if (decision instanceof Decision.Pass pass
                && pass.visit() instanceof Visit.Refused refused
                && (refused.status() == 401 || refused.status() == 403)) {
            boolean ours = arrival.path().startsWith(OURS)
                    || (arrival.site().isLauncher() && arrival.path().startsWith("/api/"));
            audit.refusal(Event.refusal(
                    refused.status(),
                    refused.cause().reason(),
                    user,
                    arrival.client(),
                    arrival.site().host(),
                    ours ? arrival.path() : Event.startOf(arrival.path())));
        }
        return decision;
    }
}

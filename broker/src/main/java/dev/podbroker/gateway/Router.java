package dev.podbroker.gateway;

import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Catalog;
import dev.podbroker.catalog.Cause;
import dev.podbroker.catalog.Refusal;
import dev.podbroker.crds.Phase;
import dev.podbroker.identity.Caller;
import dev.podbroker.identity.SignIn;
import dev.podbroker.identity.UserRecords;
import dev.podbroker.session.Admission;
import dev.podbroker.session.SessionKey;
import dev.podbroker.session.SessionViews;
import dev.podbroker.settings.Addresses;
import dev.podbroker.settings.Routing;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import java.net.InetAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Checks a request's host, origin, caller and ownership, and finds where it goes. Every request passes here. */
final class Router implements Doorman {
    private static final String OURS = "/_broker/";
    private static final Set<String> SESSION_ROUTES =
            Set.of("/_broker/session", "/_broker/session/events", "/_broker/session/turn", "/_broker/session/extend");

    private final Addresses addresses;
    private final SignIn signIn;
    private final HandOff handOff;
    private final UserRecords users;
    private final Catalog catalog;
    private final SessionViews views;
    private final Targets targets;

    Router(
            Addresses addresses,
            SignIn signIn,
            HandOff handOff,
            UserRecords users,
            Catalog catalog,
            SessionViews views,
            Targets targets) {
        this.addresses = addresses;
        this.signIn = signIn;
        this.handOff = handOff;
        this.users = users;
        this.catalog = catalog;
        this.views = views;
        this.targets = targets;
    }

    @Override
    public Decision decide(HttpRequest request, InetAddress peer, InetAddress client) {
        Authority authority = Authority.of(request.headers(), addresses);
        if (authority == null || !request.uri().startsWith("/")) {
            return refuse(
                    request, 400, "BadRequest", "A request needs one Host header, and a path that starts with /.");
        }
        String sessionId = addresses.sessionIdOf(authority.name());
        if (sessionId == null && !addresses.isLauncher(authority.name())) {
            // No page, as its styles would be refused too.
            return new Decision.Pass(new Visit.Refused(
                    421,
                    new Cause(
                            "UnknownHost",
                            "This broker does not serve " + authority.name() + ". See its --url setting."),
                    false));
        }
        if (Fetches.isForeign(
                request,
                authority,
                () -> sessionId == null ? addresses.launcherOrigin() : addresses.sessionOrigin(sessionId))) {
            return refuse(request, 403, "ForeignOrigin", "Requests from the pages of other origins are refused.");
        }
        int query = request.uri().indexOf('?');
        String path = query < 0 ? request.uri() : request.uri().substring(0, query);
        Optional<Caller> caller = signIn.identify(request.headers(), peer);
        return sessionId == null
                ? onLauncherHost(
                        request,
                        authority,
                        path,
                        caller.or(() -> signIn.recognise(request.headers())).orElse(null))
                : onSessionHost(
                        request,
                        authority,
                        path,
                        sessionId,
                        caller.or(() -> byCookie(request, sessionId)).orElse(null));
    }

    private Optional<Caller> byCookie(HttpRequest request, String sessionId) {
        return handOff.recognise(sessionId, request.headers()).map(user -> new Caller(user, users.groupsOf(user)));
    }

    private Decision onLauncherHost(HttpRequest request, Authority authority, String path, @Nullable Caller caller) {
        if (path.equals(Visits.PATH)) {
            return notFound(request);
        }
        if (path.equals("/") || path.startsWith("/api/") || path.startsWith(OURS)) {
            return own(request, new Visit.Own(caller, null, null));
        }
        if (caller == null) {
            return refuse(request, 401, "SignedOut", signIn.advice());
        }
        int slash = path.indexOf('/', 1);
        String appName = slash < 0 ? path.substring(1) : path.substring(1, slash);
        if (catalog.find(appName).isEmpty()) {
            return notFound(request);
        }
        SessionKey key = new SessionKey(appName, caller.user(), null);
        String prefix = "/" + appName;
        String rest = (slash < 0 ? "/" : "") + request.uri().substring(prefix.length());
        if (addresses.routing() == Routing.HOST) {
            return redirect(request, addresses.sessionOrigin(key.id()) + rest);
        }
        return slash < 0 ? redirect(request, prefix + rest) : toSession(request, authority, caller, key, prefix);
    }

    private Decision onSessionHost(
            HttpRequest request, Authority authority, String path, String sessionId, @Nullable Caller caller) {
        if (path.startsWith(OURS + "assets/")) {
            return own(request, new Visit.Own(null, null, sessionId));
        }
        if (HandOff.isEntry(path)) {
            return handOff.enter(sessionId, request.uri(), request.headers())
                    .<Decision>map(Decision.Pass::new)
                    .orElseGet(() -> refuse(
                            request,
                            403,
                            "StaleTicket",
                            "This link has expired, or was made for another browser. Allow cookies, and open the app"
                                    + " from the launcher again."));
        }
        if (caller == null) {
            return Fetches.wantsPage(request)
                    ? new Decision.Pass(handOff.begin(sessionId, request.uri(), request.headers()))
                    : refuse(request, 401, "SignedOut", "Open this session from the launcher, or send credentials.");
        }
        SessionKey key = handOff.ownedSession(caller.user(), sessionId).orElse(null);
        if (key == null) {
            return refuse(request, 403, "NotYourSession", "This is not one of your sessions.");
        }
        if (!path.startsWith(OURS)) {
            return toSession(request, authority, caller, key, "");
        }
        return SESSION_ROUTES.contains(path) ? own(request, new Visit.Own(caller, key, sessionId)) : notFound(request);
    }

    /** The key is always the caller's own, so there is no way to name another's session here. */
    private Decision toSession(HttpRequest request, Authority authority, Caller caller, SessionKey key, String prefix) {
        App app = catalog.find(key.app()).orElse(null);
        if (app == null) {
            return refuse(request, 404, Refusal.noSuchApp(key.app()).cause());
        }
        Target target = targets.find(key);
        Optional<Refusal> refusal = target == null ? Admission.ofAccess(app, caller) : target.access(app, caller);
        if (refusal.isPresent()) {
            return refuse(request, 403, refusal.get().cause());
        }
        boolean page = Fetches.wantsPage(request);
        if (target == null) {
            Phase phase = views.of(key).phase();
            boolean start = Fetches.isVisit(request)
                    && (phase == Phase.SLEEPING || (phase == Phase.STOPPED && !Fetches.fromElsewhere(request)));
            return new Decision.Pass(new Visit.NotRunning(caller, key, page, start, prefix.isEmpty()));
        }
        if (!isRead(request) || (page && Fetches.isVisit(request))) {
            target.markUsed();
        }
        String stripped = target.seesItselfAtRoot() ? prefix : "";
        return new Decision.Relay(
                target,
                request.uri().substring(stripped.length()),
                stripped,
                !prefix.isEmpty(),
                authority,
                page,
                Permit.ALWAYS,
                null);
    }

    private static boolean isRead(HttpRequest request) {
        return request.method().equals(HttpMethod.GET) || request.method().equals(HttpMethod.HEAD);
    }

    private static Decision redirect(HttpRequest request, String location) {
        return new Decision.Pass(new Visit.Redirect(isRead(request) ? 302 : 307, location, null));
    }

    /** Apps get any target as it was sent. Spring takes only a well-formed one, and would not say why. */
    private static Decision own(HttpRequest request, Visit.Own visit) {
        try {
            var unused = new URI(request.uri());
            return new Decision.Pass(visit);
        } catch (URISyntaxException e) {
            return refuse(
                    request, 400, "BadRequest", "The address is not properly percent-encoded: " + e.getReason() + ".");
        }
    }

    private static Decision notFound(HttpRequest request) {
        return refuse(request, 404, "NotFound", "There is no app or page at this address.");
    }

    private static Decision refuse(HttpRequest request, int status, String reason, String message) {
        return refuse(request, status, new Cause(reason, message));
    }

    private static Decision refuse(HttpRequest request, int status, Cause cause) {
        return new Decision.Pass(new Visit.Refused(status, cause, Fetches.wantsPage(request)));
    }
}

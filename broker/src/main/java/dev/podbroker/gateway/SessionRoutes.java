package dev.podbroker.gateway;

import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Refusal;
import dev.podbroker.identity.Caller;
import dev.podbroker.identity.SignInException;
import dev.podbroker.identity.User;
import dev.podbroker.session.Admission;
import dev.podbroker.session.SessionKey;
import dev.podbroker.session.SessionUrls;
import dev.podbroker.session.Stamp;
import dev.podbroker.settings.Routing;
import io.netty.handler.codec.http.HttpRequest;
import java.net.InetAddress;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Takes a signed-in caller's request to a session: their own, or one that is shared with them. */
final class SessionRoutes {
    private static final Set<String> OWNERS_ROUTES =
            Set.of("/_broker/session", "/_broker/session/events", "/_broker/session/turn", "/_broker/session/extend");

    private final Gateway.Parts parts;
    private final Entrances entrances;
    private final Targets targets;
    private final Presence presence;
    private final Waker waker;

    SessionRoutes(Gateway.Parts parts, Entrances entrances, Targets targets, Presence presence, Waker waker) {
        this.parts = parts;
        this.entrances = entrances;
        this.targets = targets;
        this.presence = presence;
        this.waker = waker;
    }

    /** For {@code /{app}/...}. The session is always the caller's own, so there is no way to name another's here. */
    Decision onLauncher(Arrival arrival, Caller caller) {
        String path = arrival.path();
        int slash = path.indexOf('/', 1);
        String appName = slash < 0 ? path.substring(1) : path.substring(1, slash);
        App app = parts.catalog().find(appName).orElse(null);
        if (app == null) {
            return arrival.notFound();
        }
        Entrances.Entrance entrance = Entrances.usual(caller, appName);
        String prefix = "/" + appName;
        String rest = (slash < 0 ? "/" : "") + arrival.request().uri().substring(prefix.length());
        if (parts.addresses().routing() == Routing.HOST) {
            String origin = parts.addresses().sessionOrigin(entrance.key().id());
            return arrival.redirect(origin + (SessionUrls.keepsPrefix(app) ? prefix : "") + rest);
        }
        return slash < 0 ? arrival.redirect(prefix + rest) : toSession(arrival, caller, entrance, prefix);
    }

    /** For a session's host, or an app's own domain. */
    Decision onOwnHost(Arrival arrival, Caller caller) {
        Entrances.Entrance entrance = entrances.of(caller, arrival.site()).orElse(null);
        if (entrance == null) {
            return arrival.refuse(403, "NotYourSession", "This session is not yours, and is not shared with you.");
        }
        if (!arrival.path().startsWith(Router.OURS)) {
            return toSession(arrival, caller, entrance, "");
        }
        if (!OWNERS_ROUTES.contains(arrival.path())) {
            return arrival.notFound();
        }
        return entrance.guest()
                ? arrival.refuse(403, "NotYourSession", "Only the session's owner can do that.")
                : arrival.toWeb(
                        caller, entrance.key(), () -> parts.gate().again(caller).isPresent());
    }

    private Decision toSession(Arrival arrival, Caller caller, Entrances.Entrance entrance, String prefix) {
        SessionKey key = entrance.key();
        App app = parts.catalog().find(key.app()).orElse(null);
        if (app == null) {
            return arrival.refuse(404, Refusal.noSuchApp(key.app()).cause());
        }
        Target target = targets.find(key);
        RouteTable table = target == null ? null : target.table();
        if (arrival.sibling() != null && (table == null || !Siblings.isOwn(arrival.sibling(), entrance))) {
            return Siblings.refusal(arrival);
        }
        Caller owner = ownerOf(entrance, caller);
        Optional<Refusal> refusal = target == null ? Admission.ofAccess(app, owner) : target.access(app, owner);
        if (refusal.isPresent()) {
            return arrival.refuse(403, refusal.get().cause());
        }
        if (target != null) {
            return relay(arrival, caller, entrance, app, prefix, target);
        }
        if (entrance.guest()) {
            return arrival.refuse(
                    503, "NotRunning", "This session is not running. Only " + key.user() + " can start it.");
        }
        return waker.decide(
                arrival,
                caller,
                key,
                () -> parts.gate()
                        .again(caller)
                        .map(now -> toSession(arrival, now, entrance, prefix))
                        .orElseGet(() ->
                                arrival.refuse(401, SignInException.SIGNED_OUT, "Your sign-in ended meanwhile.")));
    }

    private Decision relay(
            Arrival arrival, Caller caller, Entrances.Entrance entrance, App app, String prefix, Target target) {
        HttpRequest request = arrival.request();
        Permit stay = new Stay(caller, entrance, arrival.site(), arrival.client(), target);
        User guest = entrance.guest() ? caller.user() : null;
        RouteTable table = target.table();
        if (table != null) {
            return RoutedRequests.decide(arrival, app, target, table, stay, guest);
        }
        String landing = arrival.site().kind() == Site.Kind.APP ? landing(arrival, target.serving()) : null;
        if (landing != null) {
            return arrival.redirect(arrival.site().origin(parts.addresses()) + landing);
        }
        boolean page = Fetches.wantsPage(request);
        target.noteRequest(arrival, page);
        String stripped = target.seesItselfAtRoot() ? prefix : "";
        return new Decision.Relay(
                target,
                request.uri().substring(stripped.length()),
                stripped,
                !prefix.isEmpty(),
                arrival.authority(),
                page,
                stay,
                guest,
                null);
    }

    /** On its own domain an app opens as from the launcher, and under path routing it may expect its prefix even there. */
    private static @Nullable String landing(Arrival arrival, Stamp.Serving serving) {
        String uri = arrival.request().uri();
        String launchPath = serving.launchPath();
        if (uri.equals("/")
                && Fetches.wantsPage(arrival.request())
                && !launchPath.isEmpty()
                && !launchPath.startsWith("#")) {
            return serving.basePath() + launchPath;
        }
        return (arrival.path() + "/").startsWith(serving.basePath()) ? null : serving.basePath() + uri.substring(1);
    }

    /** A guest is let in only while the owner would be. */
    private Caller ownerOf(Entrances.Entrance entrance, Caller caller) {
        return entrance.guest()
                ? parts.users().onRecord(entrance.key().user(), parts.clock().instant())
                : caller;
    }

    /** Keeps a stream open for as long as a new request would be let in. */
    private final class Stay implements Permit {
        private final Caller caller;
        private final Entrances.Entrance entrance;
        private final Site site;
        private final InetAddress client;
        private final Target target;

        Stay(Caller caller, Entrances.Entrance entrance, Site site, InetAddress client, Target target) {
            this.caller = caller;
            this.entrance = entrance;
            this.site = site;
            this.client = client;
            this.target = target;
        }

        @Override
        public Caller caller() {
            return caller;
        }

        /** The streams of an app that was deleted end with its pod. */
        @Override
        public boolean holds() {
            return parts.gate()
                    .again(caller)
                    .filter(now -> !entrance.guest() || entrances.of(now, site).equals(Optional.of(entrance)))
                    .filter(now -> parts.catalog()
                            .find(entrance.key().app())
                            .flatMap(app -> target.access(app, ownerOf(entrance, now)))
                            .isEmpty())
                    .isPresent();
        }

        @Override
        public void opened() {
            if (entrance.guest()) {
                presence.opened(entrance.key(), caller.user(), client);
            }
        }

        @Override
        public void closed() {
            if (entrance.guest()) {
                presence.closed(entrance.key(), caller.user());
            }
        }
    }
}

package dev.podbroker.gateway;

import com.google.re2j.Pattern;
import dev.podbroker.catalog.AppRules;
import dev.podbroker.identity.BrokerCookie;
import dev.podbroker.identity.Keys;
import dev.podbroker.identity.Passes;
import dev.podbroker.identity.User;
import dev.podbroker.session.Session;
import dev.podbroker.session.SessionIndex;
import dev.podbroker.session.SessionKey;
import dev.podbroker.settings.Addresses;
import dev.podbroker.settings.Routing;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.netty.handler.codec.http.QueryStringEncoder;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Signs a browser in on a session's host, with no cookie that spans hosts. The session host sets a nonce cookie and sends
 * the browser to the launcher; the launcher signs nonce, user and host; the session host exchanges that for its own cookie.
 * The nonce ties the ticket to the browser that began, so a leaked link is worthless elsewhere.
 */
public final class HandOff {
    /** On the launcher's host, with the parameters {@code session}, {@code nonce} and {@code next}. */
    public static final String VOUCH_PATH = "/_broker/vouch";

    private static final String ENTER_PATH = "/_broker/enter";
    private static final Duration TICKET_LIFETIME = Duration.ofSeconds(60);
    private static final Pattern NONCE = Pattern.compile("[0-9a-f]{32}");

    private final Addresses addresses;
    private final Passes passes;
    private final SessionIndex index;
    private final BrokerCookie nonceCookie;
    private final BrokerCookie sessionCookie;

    public HandOff(Addresses addresses, Passes passes, SessionIndex index) {
        this.addresses = addresses;
        this.passes = passes;
        this.index = index;
        this.nonceCookie = new BrokerCookie("nonce", Duration.ofMinutes(10), addresses);
        this.sessionCookie = new BrokerCookie("session", Duration.ofHours(12), addresses);
    }

    static boolean isEntry(String path) {
        return path.equals(ENTER_PATH);
    }

    /** The first step, on the session's host. Tabs that open together share one nonce. */
    Visit.Redirect begin(String sessionId, String target, HttpHeaders request) {
        String nonce = nonceCookie
                .read(request, value -> Optional.of(value).filter(NONCE::matches))
                .orElseGet(() -> Keys.randomHex(16));
        QueryStringEncoder link = new QueryStringEncoder(addresses.launcherOrigin() + VOUCH_PATH);
        link.addParam("session", sessionId);
        link.addParam("nonce", nonce);
        link.addParam("next", target);
        return new Visit.Redirect(302, link.toString(), nonceCookie.set(nonce));
    }

    /**
     * The second step, on the launcher's host.
     *
     * @return where to send the browser; empty if the session is not this user's
     */
    public Optional<String> vouch(User user, String sessionId, String nonce, String next) {
        if (addresses.routing() != Routing.HOST || !NONCE.matches(nonce)) {
            return Optional.empty();
        }
        return ownedSession(user, sessionId).map(key -> {
            QueryStringEncoder link = new QueryStringEncoder(addresses.sessionOrigin(key.id()) + ENTER_PATH);
            link.addParam("ticket", passes.issue(ticketScope(sessionId, nonce), user, TICKET_LIFETIME));
            link.addParam("next", next);
            return link.toString();
        });
    }

    /** The last step, on the session's host again. Empty if the ticket is stale, or another browser's. */
    Optional<Visit.Redirect> enter(String sessionId, String target, HttpHeaders request) {
        Map<String, List<String>> query;
        try {
            query = new QueryStringDecoder(target).parameters();
        } catch (IllegalArgumentException malformed) {
            return Optional.empty();
        }
        String ticket = query.getOrDefault("ticket", List.of("")).get(0);
        String next = query.getOrDefault("next", List.of("/")).get(0);
        // After our own origin and a slash, no text can lead to another host.
        boolean isPath = next.startsWith("/") && next.chars().allMatch(c -> c > ' ' && c < 0x7F);
        return nonceCookie
                .read(request, nonce -> passes.verify(ticketScope(sessionId, nonce), ticket))
                .map(user -> new Visit.Redirect(
                        302,
                        addresses.sessionOrigin(sessionId) + (isPath ? next : "/"),
                        sessionCookie.set(passes.issue(cookieScope(sessionId), user, sessionCookie.lifetime()))));
    }

    Optional<User> recognise(String sessionId, HttpHeaders request) {
        return sessionCookie.read(request, pass -> passes.verify(cookieScope(sessionId), pass));
    }

    /** The user's session with this id. Their usual session of an app need not exist yet. */
    Optional<SessionKey> ownedSession(User user, String sessionId) {
        Optional<Session> stored = index.byId(sessionId);
        if (stored.isPresent()) {
            return stored.map(Session::key).filter(key -> key.user().equals(user));
        }
        String suffix = "-" + user.id();
        return Optional.of(sessionId)
                .filter(id -> id.endsWith(suffix))
                .map(id -> id.substring(0, id.length() - suffix.length()))
                .filter(AppRules::isName)
                .map(app -> new SessionKey(app, user, null));
    }

    private static String ticketScope(String sessionId, String nonce) {
        return "ticket " + sessionId + " " + nonce;
    }

    private static String cookieScope(String sessionId) {
        return "session " + sessionId;
    }
}

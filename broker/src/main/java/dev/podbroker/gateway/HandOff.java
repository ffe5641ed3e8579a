package dev.podbroker.gateway;

import static java.util.Objects.requireNonNullElse;

import com.google.re2j.Pattern;
import dev.podbroker.catalog.Domains;
import dev.podbroker.identity.Account;
import dev.podbroker.identity.BrokerCookie;
import dev.podbroker.identity.Caller;
import dev.podbroker.identity.Keys;
import dev.podbroker.identity.Passes;
import dev.podbroker.identity.Proof;
import dev.podbroker.identity.UserCookie;
import dev.podbroker.settings.Addresses;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.netty.handler.codec.http.QueryStringEncoder;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Signs a browser in on a host other than the launcher's, with no cookie that spans hosts. That host sets a nonce cookie
 * and sends the browser to the launcher; the launcher signs nonce, user and host; the host exchanges that for its own
 * cookie. The nonce ties the ticket to the browser that began, so a leaked link is worthless elsewhere.
 */
public final class HandOff {
    /** On the launcher's host, with the parameters {@code session} or {@code host}, {@code nonce} and {@code next}. */
    public static final String VOUCH_PATH = "/_broker/vouch";

    static final String ENTER_PATH = "/_broker/enter";
    private static final Duration TICKET_LIFETIME = Duration.ofSeconds(60);
    private static final Pattern NONCE = Pattern.compile("[0-9a-f]{32}");

    private final Addresses addresses;
    private final Domains domains;
    private final Entrances entrances;
    private final Passes passes;
    private final BrokerCookie nonceCookie;
    private final BrokerCookie hostCookie;

    public HandOff(Addresses addresses, Domains domains, Entrances entrances, Passes passes, Duration lifetime) {
        this.addresses = addresses;
        this.domains = domains;
        this.entrances = entrances;
        this.passes = passes;
        this.nonceCookie = new BrokerCookie("nonce", Duration.ofMinutes(10), addresses);
        this.hostCookie = new BrokerCookie("session", lifetime, addresses);
    }

    /** The first step. Tabs that open together share one nonce. */
    Visit.Redirect begin(Site site, String target, HttpHeaders request) {
        String nonce = nonceCookie
                .read(request, value -> Optional.of(value).filter(NONCE::matches))
                .orElseGet(() -> Keys.randomHex(16));
        QueryStringEncoder link = new QueryStringEncoder(addresses.launcherOrigin() + VOUCH_PATH);
        if (site.kind() == Site.Kind.SESSION) {
            link.addParam("session", site.name());
        } else {
            link.addParam("host", site.host());
        }
        link.addParam("nonce", nonce);
        link.addParam("next", target);
        return new Visit.Redirect(302, link.toString(), nonceCookie.set(nonce));
    }

    /**
     * The second step, on the launcher's host. The new cookie ends no later than the sign-in that it comes from, and a
     * bearer token earns none, since that would outlive the token.
     *
     * @return where to send the browser; empty if the host is not ours, or has nothing for this caller
     */
    public Optional<String> vouch(Caller caller, Account account, Map<String, String> query) {
        String session = query.get("session");
        String host = session == null ? query.get("host") : addresses.sessionHost(session);
        String nonce = query.getOrDefault("nonce", "");
        Proof proof = caller.proof();
        Site site = host != null && Addresses.isHostName(host) ? Site.of(host, addresses, domains) : null;
        if (proof == null || !proof.ofBrowser() || site == null || !NONCE.matches(nonce) || !welcomes(site, caller)) {
            return Optional.empty();
        }
        Passes.Pass fresh = passes.begin(account, hostCookie.lifetime());
        Instant endsAt = Collections.min(List.of(fresh.endsAt(), requireNonNullElse(proof.endsAt(), Instant.MAX)));
        Passes.Pass pass = new Passes.Pass(caller.user(), fresh.confirmedAt(), proof.epoch(), endsAt);
        QueryStringEncoder link = new QueryStringEncoder(site.origin(addresses) + ENTER_PATH);
        link.addParam("ticket", passes.issue(ticketScope(site, nonce), pass, TICKET_LIFETIME));
        link.addParam("next", query.getOrDefault("next", "/"));
        return Optional.of(link.toString());
    }

    /** The last step, on the first host again. Empty if the ticket is stale, or another browser's. */
    Optional<Visit.Redirect> enter(Site site, String target, HttpHeaders request) {
        Map<String, List<String>> query;
        try {
            query = new QueryStringDecoder(target).parameters();
        } catch (IllegalArgumentException malformed) {
            return Optional.empty();
        }
        String ticket = query.getOrDefault("ticket", List.of("")).get(0);
        String next =
                Addresses.pathOrRoot(query.getOrDefault("next", List.of("/")).get(0));
        return nonceCookie
                .read(request, nonce -> passes.verify(ticketScope(site, nonce), ticket))
                .map(pass -> new Visit.Redirect(
                        302, site.origin(addresses) + next, cookieOf(site).set(pass)));
    }

    Optional<Proof> recognise(Site site, HttpHeaders request) {
        return cookieOf(site).read(request);
    }

    private boolean welcomes(Site site, Caller caller) {
        return site.isLauncher()
                ? site.kind() == Site.Kind.ALIAS
                : entrances.of(caller, site).isPresent();
    }

    private UserCookie cookieOf(Site site) {
        return new UserCookie(hostCookie, passes, "host " + site.scope());
    }

    private static String ticketScope(Site site, String nonce) {
        return "ticket " + site.scope() + " " + nonce;
    }
}

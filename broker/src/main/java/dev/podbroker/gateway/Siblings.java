package dev.podbroker.gateway;

import dev.podbroker.catalog.Domains;
import dev.podbroker.session.Route;
import dev.podbroker.session.SessionKey;
import dev.podbroker.settings.Addresses;
import dev.podbroker.settings.Routing;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The one exception to refusing other origins: a session whose routes name further hosts may open a route to the pages
 * of its own other hosts. Anything wider would let one user's page into another's session.
 */
final class Siblings {
    private static final Set<String> UNASKED_METHODS = Set.of("GET", "HEAD", "POST");

    private Siblings() {}

    /** The site of the page behind a request from another origin, if the two could belong to one session. */
    static @Nullable Site of(HttpRequest request, Site asked, Addresses addresses, Domains domains) {
        String origin = request.headers().get(HttpHeaderNames.ORIGIN, "");
        String host = origin.substring(origin.lastIndexOf('/') + 1).split(":", 2)[0];
        boolean ours = Addresses.isHostName(host) && origin.equals(addresses.originOf(host));
        Site page = ours && !request.uri().startsWith(Router.OURS) ? Site.of(host, addresses, domains) : null;
        if (page == null || asked.isLauncher()) {
            return null;
        }
        boolean related = page.isLauncher()
                ? addresses.routing() == Routing.PATH && addresses.isPublicAddress(host) && isRouted(asked, domains)
                : (isRouted(asked, domains) && isOf(page, asked.name()))
                        || (isRouted(page, domains) && isOf(asked, page.name()));
        return related ? page : null;
    }

    /**
     * The answer to a preflight, or null for any other request. A preflight has no cookie, so there is no telling whose
     * route it is about. It opens nothing: the request that follows is held against the route's policy.
     */
    static @Nullable Decision preflight(HttpRequest request) {
        HttpHeaders sent = request.headers();
        String method = sent.get(HttpHeaderNames.ACCESS_CONTROL_REQUEST_METHOD);
        if (method == null || !request.method().equals(HttpMethod.OPTIONS)) {
            return null;
        }
        return new Decision.Answer(
                HttpResponseStatus.OK,
                "ok",
                Map.of(
                        "Access-Control-Allow-Origin",
                        sent.get(HttpHeaderNames.ORIGIN),
                        "Access-Control-Allow-Credentials",
                        "true",
                        "Access-Control-Allow-Methods",
                        method,
                        "Access-Control-Allow-Headers",
                        sent.get(HttpHeaderNames.ACCESS_CONTROL_REQUEST_HEADERS, "")));
    }

    /** Whether the page is of the very session that is entered. An app's hosts lead each user to their usual one. */
    static boolean isOwn(Site page, Entrances.Entrance entrance) {
        SessionKey key = entrance.key();
        return !entrance.guest()
                && key.name() == null
                && (page.isLauncher() || page.name().equals(page.kind() == Site.Kind.SESSION ? key.id() : key.app()));
    }

    static boolean areLetIn(HttpRequest request, Route.@Nullable Cors cors) {
        String method = request.method().name();
        return cors != null
                && (cors.origins().contains("*")
                        || cors.origins().contains(request.headers().get(HttpHeaderNames.ORIGIN)))
                && (UNASKED_METHODS.contains(method) || cors.methods().contains(method));
    }

    static Decision refusal(Arrival arrival) {
        return arrival.refuse(403, "ForeignOrigin", "Requests from the pages of other origins are refused.");
    }

    private static boolean isRouted(Site site, Domains domains) {
        return site.kind() == Site.Kind.APP && domains.isRouted(site.host(), site.name());
    }

    private static boolean isOf(Site site, String app) {
        return site.kind() == Site.Kind.SESSION
                ? site.name().startsWith(app + "-")
                : site.name().equals(app);
    }
}

package dev.podbroker.gateway;

import dev.podbroker.catalog.App;
import dev.podbroker.identity.User;
import dev.podbroker.session.Route;
import dev.podbroker.session.Stamp;
import dev.podbroker.settings.Addresses;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpRequest;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Decides on a request for an instance that has routes of its own. Its sender has been let into the session. */
final class RoutedRequests {
    private RoutedRequests() {}

    static Decision decide(
            Arrival arrival, App app, Target session, RouteTable table, Permit permit, @Nullable User guest) {
        HttpRequest request = arrival.request();
        URI ownAddress = ownAddress(arrival, app, table);
        String host = arrival.site().host();
        if (ownAddress != null) {
            if (arrival.site().isLauncher()) {
                return arrival.redirect(ownAddress.toString());
            }
            String link = "/" + app.name() + "/";
            if (arrival.path().equals(link) && !ownAddress.getRawPath().startsWith(link)) {
                return arrival.redirect(Addresses.pathOrRoot(ownAddress.getRawPath()));
            }
            host = hostOf(ownAddress);
        }
        Route route = Route.find(table.routes(), host, arrival.path());
        boolean crossOrigin = arrival.sibling() != null;
        if (crossOrigin
                && (route == null || !Siblings.areLetIn(request, route.headers().cors()))) {
            return Siblings.refusal(arrival);
        }
        if (route == null) {
            return unmatched(arrival, table, session.serving());
        }
        Target target = table.targetOf(route);
        if (target == null) {
            return arrival.refuse(
                    503, "RouteNotReady", "The part of the session that serves this address is not running.");
        }
        boolean page = Fetches.wantsPage(request);
        session.noteRequest(arrival, page);
        return new Decision.Relay(
                target,
                route.rewritten(request.uri()),
                "",
                arrival.site().isLauncher(),
                arrival.authority(),
                page,
                permit,
                guest,
                new RouteHeaders(
                        route.headers(), crossOrigin ? request.headers().get(HttpHeaderNames.ORIGIN) : null));
    }

    /**
     * The {@code launchURL} of an app whose routes all name hosts, for a request that came to none of those. Such a host
     * leads each user to their usual session, so guests and named sessions get its routes on the session's own.
     */
    private static @Nullable URI ownAddress(Arrival arrival, App app, RouteTable table) {
        String link = app.spec().launchURL;
        if (link == null) {
            return null;
        }
        for (Route route : table.routes()) {
            if (route.host() == null || route.host().equals(arrival.site().host())) {
                return null;
            }
        }
        try {
            URI address = new URI(link);
            return address.getHost() != null && Route.anyNames(table.routes(), hostOf(address)) ? address : null;
        } catch (URISyntaxException e) {
            return null;
        }
    }

    private static String hostOf(URI address) {
        return address.getHost().toLowerCase(Locale.ROOT);
    }

    /** A host's root leads to where the app sees itself. */
    private static Decision unmatched(Arrival arrival, RouteTable table, Stamp.Serving serving) {
        String path = arrival.path();
        boolean root = !path.equals(serving.basePath())
                && (path.equals("/") || serving.basePath().equals(path + "/"));
        if (root && !Route.anyNames(table.routes(), arrival.site().host())) {
            String query = arrival.request().uri().substring(path.length());
            return arrival.redirect(serving.basePath() + (query.isEmpty() ? serving.launchPath() : query));
        }
        return arrival.refuse(404, "NoRoute", "None of the session's routes serves this address.");
    }
}

package dev.podbroker.session;

import java.net.InetSocketAddress;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One way into a session that has several. The first route that matches a request takes it.
 *
 * @param host the one host name that it serves; null for every host on which no route of the session is named
 * @param prefix how the path begins, as the browser sent it
 * @param rewrite what takes the prefix's place; null to pass the path as it is
 * @param endpoint null while nothing is there to take the request
 */
public record Route(
        @Nullable String host,
        String prefix,
        @Nullable String rewrite,
        Headers headers,
        @Nullable Endpoint endpoint) {

    /**
     * A port of one of the session's own pods.
     *
     * @param uid the pod's, which connections belong to
     */
    public record Endpoint(String uid, InetSocketAddress address) {}

    /** What a route does to headers. The relay's own rules come after it. */
    public record Headers(
            HeaderEdits request,
            HeaderEdits response,
            @Nullable Cors cors) {
        public static final Headers NONE = new Headers(HeaderEdits.NONE, HeaderEdits.NONE, null);
    }

    /**
     * Opens a route to the pages of the same session's other hosts. No other origin is ever let in.
     *
     * @param origins where {@code *} stands for all of those
     * @param methods besides GET, HEAD and POST, which a browser sends without asking
     */
    public record Cors(List<String> origins, List<String> methods, boolean credentials) {}

    /** The route that takes a request. On a host that any route names, only those that name it count. */
    public static @Nullable Route find(List<Route> routes, String hostName, String path) {
        String wanted = anyNames(routes, hostName) ? hostName : null;
        for (Route route : routes) {
            if (Objects.equals(route.host, wanted) && path.startsWith(route.prefix)) {
                return route;
            }
        }
        return null;
    }

    public static boolean anyNames(List<Route> routes, String hostName) {
        for (Route route : routes) {
            if (hostName.equals(route.host)) {
                return true;
            }
        }
        return false;
    }

    /** A request target that this route matches, as the app should see it. */
    public String rewritten(String uri) {
        return rewrite == null ? uri : rewrite + uri.substring(prefix.length());
    }
}

package dev.podbroker.gateway;

import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.util.AsciiString;
import java.util.function.Supplier;

/** What a browser's own headers say about a request. Sessions are same-site to each other, so SameSite is no guard. */
final class Fetches {
    private static final AsciiString SITE = AsciiString.cached("sec-fetch-site");
    private static final AsciiString MODE = AsciiString.cached("sec-fetch-mode");
    private static final AsciiString DESTINATION = AsciiString.cached("sec-fetch-dest");
    private static final AsciiString PURPOSE = AsciiString.cached("sec-purpose");

    private Fetches() {}

    /**
     * Whether another origin's page made this request. A request with neither header is no browser's.
     *
     * @param publicOrigin the configured origin of this host, which has the port that a proxy may have left out of Host
     */
    static boolean isForeign(HttpRequest request, Authority authority, Supplier<String> publicOrigin) {
        String site = request.headers().get(SITE);
        String origin = request.headers().get(HttpHeaderNames.ORIGIN);
        if (origin != null) {
            boolean own = origin.equalsIgnoreCase(authority.scheme() + "://" + authority.header())
                    || origin.equalsIgnoreCase(publicOrigin.get())
                    // A page that sends no referrer posts its own forms with the origin "null".
                    || (origin.equals("null") && "same-origin".equals(site));
            if (!own) {
                return true;
            }
        }
        return fromElsewhere(request) && !isTopLevelGet(request);
    }

    /** Whether a browser wants a page to show. Over plain HTTP it says so only by what it accepts. */
    static boolean wantsPage(HttpRequest request) {
        if (!request.method().equals(HttpMethod.GET)) {
            return false;
        }
        String mode = request.headers().get(MODE);
        return mode != null
                ? mode.equals("navigate")
                : request.headers().get(HttpHeaderNames.ACCEPT, "").contains("text/html");
    }

    /** Whether a person is looking: a page in a tab, and not a frame or a prefetch. */
    static boolean isVisit(HttpRequest request) {
        return wantsPage(request)
                && request.headers().get(DESTINATION, "document").equals("document")
                && !request.headers().contains(PURPOSE);
    }

    /** Whether it is for a frame, or fetched ahead. */
    static boolean isUnattended(HttpRequest request) {
        return request.headers().contains(PURPOSE)
                || request.headers().get(DESTINATION, "").endsWith("frame");
    }

    /** Told by the one such header that Node's fetch does not send too. */
    static boolean isBrowsers(HttpRequest request) {
        return request.headers().contains(SITE);
    }

    static boolean fromElsewhere(HttpRequest request) {
        String site = request.headers().get(SITE);
        return site != null && !site.equals("same-origin") && !site.equals("none");
    }

    private static boolean isTopLevelGet(HttpRequest request) {
        return request.method().equals(HttpMethod.GET)
                && "navigate".equals(request.headers().get(MODE))
                && "document".equals(request.headers().get(DESTINATION));
    }
}

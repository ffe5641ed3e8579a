package dev.podbroker.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.podbroker.session.HeaderEdits;
import dev.podbroker.session.Route;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.util.AsciiString;
import org.jspecify.annotations.Nullable;

/**
 * What a route does to the headers of one exchange.
 *
 * @param origin that of the page which made the request, if it is another than the one asked
 */
record RouteHeaders(Route.Headers route, @Nullable String origin) {

    void editRequest(HttpHeaders headers) {
        apply(route.request(), headers);
    }

    void editResponse(HttpHeaders headers) {
        apply(route.response(), headers);
        Route.Cors cors = route.cors();
        if (cors == null) {
            return;
        }
        headers.add(HttpHeaderNames.VARY, "Origin");
        if (origin != null) {
            headers.set(HttpHeaderNames.ACCESS_CONTROL_ALLOW_ORIGIN, origin);
            headers.remove(HttpHeaderNames.ACCESS_CONTROL_ALLOW_CREDENTIALS);
            if (cors.credentials()) {
                headers.add(HttpHeaderNames.ACCESS_CONTROL_ALLOW_CREDENTIALS, "true");
            }
        }
    }

    private static void apply(HeaderEdits edits, HttpHeaders headers) {
        edits.remove().forEach(headers::remove);
        edits.set().forEach((name, value) -> headers.set(name, bytesOf(value)));
        edits.add().forEach((name, value) -> headers.add(name, bytesOf(value)));
    }

    private static AsciiString bytesOf(String value) {
        return new AsciiString(value.getBytes(UTF_8), false);
    }
}

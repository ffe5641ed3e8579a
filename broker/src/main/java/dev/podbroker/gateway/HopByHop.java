package dev.podbroker.gateway;

import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.util.AsciiString;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/** The headers that concern one connection only. */
final class HopByHop {
    private static final List<AsciiString> NAMES = Stream.of(
                    "connection", "keep-alive", "proxy-connection", "te", "upgrade")
            .map(AsciiString::cached)
            .toList();
    /** A peer that names these in Connection could otherwise make the two hops disagree on where a message ends. */
    private static final Set<String> NEVER = Set.of("content-length", "transfer-encoding", "host");

    private HopByHop() {}

    static void strip(HttpHeaders headers) {
        for (String line : headers.getAll(HttpHeaderNames.CONNECTION)) {
            if (!line.equals("keep-alive")) { // The usual line, which names only what goes anyway.
                stripNamed(line, headers);
            }
        }
        NAMES.forEach(headers::remove);
    }

    private static void stripNamed(String line, HttpHeaders headers) {
        for (String token : line.split(",", -1)) {
            String name = token.trim().toLowerCase(Locale.ROOT);
            if (!NEVER.contains(name)) {
                headers.remove(name);
            }
        }
    }

    static boolean namesWebSocket(HttpHeaders headers) {
        return headers.contains(HttpHeaderNames.UPGRADE, HttpHeaderValues.WEBSOCKET, true)
                && headers.containsValue(HttpHeaderNames.CONNECTION, HttpHeaderValues.UPGRADE, true);
    }

    static void upgradeToWebSocket(HttpHeaders headers) {
        headers.set("Connection", "Upgrade").set("Upgrade", HttpHeaderValues.WEBSOCKET);
    }
}

package dev.podbroker.gateway;

import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.util.AsciiString;
import java.util.List;

/** Edits the headers of an app's reply, so that it can affect nothing but its own session. */
final class ResponseHeaders {
    private static final AsciiString SERVICE_WORKER_ALLOWED = AsciiString.cached("service-worker-allowed");
    private static final AsciiString CLEAR_SITE_DATA = AsciiString.cached("clear-site-data");
    /** An nginx in front would serve the named place instead, even one of its internal ones. */
    private static final AsciiString ACCEL_REDIRECT = AsciiString.cached("x-accel-redirect");

    private final ProtectedCookies cookies;

    ResponseHeaders(ProtectedCookies cookies) {
        this.cookies = cookies;
    }

    void forClient(HttpHeaders headers, Decision.Relay relay) {
        HopByHop.strip(headers);
        if (relay.edits() != null) {
            relay.edits().editResponse(headers);
        }
        headers.remove(ACCEL_REDIRECT);
        if (headers.contains(HttpHeaderNames.SET_COOKIE)) {
            List<String> lines = headers.getAll(HttpHeaderNames.SET_COOKIE);
            headers.remove(HttpHeaderNames.SET_COOKIE);
            lines.forEach(line -> cookies.confine(line, relay.target().appCookie())
                    .ifPresent(kept -> headers.add(HttpHeaderNames.SET_COOKIE, kept)));
        }
        if (relay.sharedOrigin()) {
            headers.remove(SERVICE_WORKER_ALLOWED);
            headers.remove(CLEAR_SITE_DATA);
        }
        String location = relay.strippedPrefix().isEmpty() ? null : headers.get(HttpHeaderNames.LOCATION);
        if (location != null) {
            headers.set(HttpHeaderNames.LOCATION, withPrefix(location, relay.strippedPrefix(), relay.authority()));
        }
    }

    /** An app that sees itself at the root redirects there, unless it heeds X-Forwarded-Prefix. */
    private static String withPrefix(String location, String prefix, Authority authority) {
        String path = location;
        String origin = "";
        for (String scheme : List.of("http://", "https://", "//")) {
            String own = scheme + authority.header();
            if (location.regionMatches(true, 0, own, 0, own.length()) && endsPartAt(location, own.length())) {
                String rest = location.substring(own.length());
                path = rest.startsWith("/") ? rest : "/" + rest;
                origin = authority.scheme() + "://" + authority.header();
            }
        }
        if (!path.startsWith("/") || (origin.isEmpty() && path.startsWith("//"))) {
            return location;
        }
        boolean prefixed = path.startsWith(prefix) && endsPartAt(path, prefix.length());
        return origin + (prefixed ? "" : prefix) + path;
    }

    private static boolean endsPartAt(String url, int index) {
        return index == url.length() || "/?#".indexOf(url.charAt(index)) >= 0;
    }
}

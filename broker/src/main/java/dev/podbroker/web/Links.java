package dev.podbroker.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.podbroker.identity.Caller;
import dev.podbroker.session.SessionKey;
import org.jspecify.annotations.Nullable;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.util.UriUtils;

/** The addresses on the launcher's host that belong to one session. */
record Links(String api, String events, String restart, String logs, String progress, String options, Share share) {

    record Share(String page, String events, String api) {}

    static Links of(String app, @Nullable String name) {
        String segment = UriUtils.encode(app, UTF_8);
        String query = name == null ? "" : "?name=" + UriUtils.encode(name, UTF_8);
        return new Links(
                "/api/v1/sessions/" + segment + query,
                "/api/v1/sessions/" + segment + "/events" + query,
                "/api/v1/sessions/" + segment + "/restart" + query,
                "/api/v1/sessions/" + segment + "/logs" + query,
                "/_broker/launch/" + segment + query,
                "/_broker/options/" + segment + query,
                new Share(
                        "/_broker/share/" + segment + query,
                        "/_broker/share/" + segment + "/events" + query,
                        "/api/v1/sessions/" + segment + "/shares" + query));
    }

    /** The session that a request to one of these addresses means. */
    static SessionKey keyOf(ServerWebExchange exchange, Caller caller, String app) {
        return new SessionKey(
                app, caller.user(), exchange.getRequest().getQueryParams().getFirst("name"));
    }
}

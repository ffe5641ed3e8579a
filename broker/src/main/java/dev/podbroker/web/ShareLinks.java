package dev.podbroker.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.jspecify.annotations.Nullable;
import org.springframework.web.util.UriUtils;

/** The addresses on the launcher's host at which one session is shared. */
record ShareLinks(String page, String events, String api) {

    static ShareLinks of(String app, @Nullable String name) {
        String segment = UriUtils.encode(app, UTF_8);
        String query = name == null ? "" : "?name=" + UriUtils.encode(name, UTF_8);
        return new ShareLinks(
                "/_broker/share/" + segment + query,
                "/_broker/share/" + segment + "/events" + query,
                "/api/v1/sessions/" + segment + "/shares" + query);
    }
}

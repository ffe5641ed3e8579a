package dev.podbroker.selkies.routing;

import dev.podbroker.selkies.SelkiesSettings;
import dev.podbroker.settings.Routing;

/**
 * What a session's objects were rendered with.
 *
 * @param cookieValue the template's {@code CookieValue}
 */
public record Scope(String app, String namespace, String cookieValue, SelkiesSettings settings, Routing routing) {

    String basePath() {
        return "/" + app + "/";
    }
}

package dev.podbroker.selkies.routing;

import dev.podbroker.session.Route;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A route whose pod has yet to be picked. It holds no secret, and is stored as JSON with what runs, so fields may be
 * added but not renamed.
 *
 * @param selector the labels of the pods behind the rule's Service
 * @param port the pods' port: a number, or the name of a container's port
 */
public record Rule(
        @Nullable String host,
        String prefix,
        @Nullable String rewrite,
        Route.Headers headers,
        Map<String, String> selector,
        String port) {}

package dev.podbroker.gateway;

import dev.podbroker.session.Route;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An instance's routes at one moment, with a target for each endpoint that they lead to. */
record RouteTable(List<Route> routes, Map<Route.Endpoint, Target> targets) {
    static final RouteTable EMPTY = new RouteTable(List.of(), Map.of());

    /** The table for these routes. It keeps the targets that they still lead to, so that their streams go on. */
    RouteTable next(List<Route> current, Function<Route.Endpoint, Target> open) {
        Map<Route.Endpoint, Target> kept = new HashMap<>();
        for (Route route : current) {
            if (route.endpoint() != null) {
                kept.computeIfAbsent(
                        route.endpoint(),
                        endpoint -> targets.containsKey(endpoint) ? targets.get(endpoint) : open.apply(endpoint));
            }
        }
        return new RouteTable(current, kept);
    }

    /** Null while the route leads nowhere. */
    @Nullable
    Target targetOf(Route route) {
        return route.endpoint() == null ? null : targets.get(route.endpoint());
    }
}

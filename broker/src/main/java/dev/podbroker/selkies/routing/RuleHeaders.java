package dev.podbroker.selkies.routing;

import static java.util.Objects.requireNonNull;

import com.google.re2j.Pattern;
import dev.podbroker.session.HeaderEdits;
import dev.podbroker.session.Route;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;

/** Reads what a rule does to headers. */
final class RuleHeaders {
    private static final Pattern ENVOY_VARIABLE = Pattern.compile("%[A-Z_]{3,}(\\([^)]*\\))?%");

    private RuleHeaders() {}

    static Route.Headers of(JsonNode rule, List<String> hosts, Scope scope, Consumer<String> remarks) {
        JsonNode headers = rule.path("headers");
        UnservedException.requireOnly(headers, "headers.", "request", "response");
        return new Route.Headers(
                edits(headers, "request", scope, remarks),
                edits(headers, "response", scope, remarks),
                rule.hasNonNull("corsPolicy") ? cors(rule.path("corsPolicy"), hosts, scope, remarks) : null);
    }

    private static HeaderEdits edits(JsonNode headers, String side, Scope scope, Consumer<String> remarks) {
        JsonNode edits = headers.path(side);
        UnservedException.requireOnly(edits, "headers." + side + ".", "remove", "set", "add");
        try {
            return new HeaderEdits(
                    Values.texts(edits.path("remove")),
                    values(edits.path("set"), scope, remarks),
                    values(edits.path("add"), scope, remarks));
        } catch (IllegalArgumentException e) {
            throw new UnservedException(requireNonNull(e.getMessage()));
        }
    }

    private static Map<String, String> values(JsonNode object, Scope scope, Consumer<String> remarks) {
        Map<String, String> kept = new TreeMap<>();
        Values.textsByName(object).forEach((name, value) -> {
            if (ENVOY_VARIABLE.matcher(value).find()) {
                throw new UnservedException("the header " + name + " uses one of Envoy's variables");
            }
            if (scope.cookieValue().isEmpty() || !value.contains(scope.cookieValue())) {
                kept.put(name, value);
            } else if (!name.equalsIgnoreCase("set-cookie")) { // A cookie for later rules to match, which none needs.
                remarks.accept("the header " + name + " is left out, since it holds the CookieValue");
            }
        });
        return kept;
    }

    private static Route.Cors cors(JsonNode policy, List<String> hosts, Scope scope, Consumer<String> remarks) {
        policy.propertyNames().stream()
                .filter(field -> !Set.of("allowOrigin", "allowOrigins", "allowMethods", "allowCredentials")
                        .contains(field))
                .forEach(field -> remarks.accept("corsPolicy." + field + " has no effect"));
        List<String> origins = new ArrayList<>(Values.texts(policy.path("allowOrigin")));
        for (JsonNode origin : Values.items(policy.path("allowOrigins"))) {
            if (origin.has("exact")) {
                origins.add(origin.path("exact").asString(""));
            } else {
                remarks.accept("corsPolicy.allowOrigins takes only exact origins");
            }
        }
        for (String origin : origins) {
            String host = origin.substring(origin.lastIndexOf('/') + 1);
            if (!origin.equals("*")
                    && !hosts.contains(host)
                    && !host.equals(scope.settings().domain())) {
                remarks.accept("corsPolicy lets in " + origin + " only if that is a host of the same session");
            }
        }
        return new Route.Cors(
                List.copyOf(origins),
                Values.texts(policy.path("allowMethods")),
                policy.path("allowCredentials").asBoolean(false));
    }
}

package dev.podbroker.kubernetes;

import dev.podbroker.catalog.Cause;
import dev.podbroker.session.Exposure.State;
import dev.podbroker.settings.RouteSettings;
import dev.podbroker.store.Json;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The HTTPRoutes that lead an app's domains from a Gateway to our Service. */
record DomainRoutes(RouteSettings settings, String broker) implements DomainObjects {
    static final String GROUP = "gateway.networking.k8s.io";

    /** The Gateway API's limit for one route. */
    private static final int MOST_HOST_NAMES = 16;

    @Override
    public String condition() {
        return "DomainsRouted";
    }

    @Override
    public ResourceDefinitionContext kind() {
        return DomainObjects.kind(GROUP, "HTTPRoute");
    }

    @Override
    public boolean enabled() {
        return settings.keepsRoutes();
    }

    @Override
    public Cause unserved() {
        return new Cause(
                "GatewayApiMissing",
                "The cluster has no HTTPRoute of " + GROUP + "/v1. Install the Gateway API's CRDs.");
    }

    @Override
    public Map<String, JsonNode> specs(String app, List<String> domains) {
        Map<String, JsonNode> specs = new LinkedHashMap<>();
        byRoute(app, domains).forEach((name, hostNames) -> specs.put(name, spec(name, hostNames)));
        return specs;
    }

    /** An app's domains, by the name of the route that has them. */
    static Map<String, List<String>> byRoute(String app, List<String> domains) {
        Map<String, List<String>> routes = new LinkedHashMap<>();
        for (int first = 0; first < domains.size(); first += MOST_HOST_NAMES) {
            // No app's name has a dot, so this is no other app's route.
            String suffix = first == 0 ? "" : "." + (first / MOST_HOST_NAMES + 1);
            routes.put(
                    "pod-broker-domain-" + app + suffix,
                    domains.subList(first, Math.min(first + MOST_HOST_NAMES, domains.size())));
        }
        return routes;
    }

    @Override
    public State judge(GenericKubernetesResource live) {
        JsonNode conditions = Json.tree(live.get("status", "parents"))
                .valueStream()
                .filter(parent -> isSame(
                        parent.path("parentRef"), parentOf(live.getMetadata().getName())))
                .findFirst()
                .map(parent -> parent.path("conditions"))
                .orElse(Json.object());
        Optional<State> accepted = DomainObjects.current(conditions, "Accepted", live);
        if (accepted.isEmpty()) {
            return new State(
                    false,
                    new Cause(
                            "WaitingForGateway",
                            "The Gateway " + settings.gateway().namespaceOr(broker) + "/"
                                    + settings.gateway().name()
                                    + " has not taken up the HTTPRoute "
                                    + live.getMetadata().getName()
                                    + ". It must exist, and its controller must run."));
        }
        return Stream.concat(accepted.stream(), DomainObjects.current(conditions, "ResolvedRefs", live).stream())
                .filter(state -> !state.holds())
                .findFirst()
                .orElse(new State(true, new Cause("Accepted", "")));
    }

    private JsonNode spec(String name, List<String> hostNames) {
        ObjectNode spec = Json.object();
        spec.putArray("parentRefs").add(parentOf(name));
        spec.set("hostnames", Json.tree(hostNames));
        ObjectNode rule = spec.putArray("rules").addObject();
        rule.putArray("backendRefs").addObject().put("name", settings.service()).put("port", settings.servicePort());
        if (!settings.requestTimeout().isEmpty()) {
            rule.putObject("timeouts").put("request", settings.requestTimeout());
        }
        return spec;
    }

    /** A listener for the very host takes its requests from the Gateway's own, so the route must attach to that. */
    private ObjectNode parentOf(String route) {
        if (settings.keepsListeners()) {
            return Json.object()
                    .put("kind", DomainListeners.KIND)
                    .put("name", route)
                    .put("namespace", broker);
        }
        ObjectNode parent = Json.object()
                .put("name", settings.gateway().name())
                .put("namespace", settings.gateway().namespaceOr(broker));
        return settings.gateway().section().isEmpty()
                ? parent
                : parent.put("sectionName", settings.gateway().section());
    }

    /** A former parent's verdict stays in the status until its own controller removes it. */
    private boolean isSame(JsonNode parent, JsonNode wanted) {
        return Map.of("kind", "Gateway", "name", "", "namespace", broker, "sectionName", "").entrySet().stream()
                .allMatch(field -> parent.path(field.getKey())
                        .asString(field.getValue())
                        .equals(wanted.path(field.getKey()).asString(field.getValue())));
    }
}

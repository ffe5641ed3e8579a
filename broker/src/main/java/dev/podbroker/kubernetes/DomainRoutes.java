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
    private static final String GROUP = "gateway.networking.k8s.io";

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
        for (int first = 0; first < domains.size(); first += MOST_HOST_NAMES) {
            // No app's name has a dot, so this is no other app's route.
            String suffix = first == 0 ? "" : "." + (first / MOST_HOST_NAMES + 1);
            specs.put(
                    "pod-broker-domain-" + app + suffix,
                    spec(domains.subList(first, Math.min(first + MOST_HOST_NAMES, domains.size()))));
        }
        return specs;
    }

    @Override
    public State judge(GenericKubernetesResource live) {
        JsonNode conditions = Json.tree(live.get("status", "parents"))
                .valueStream()
                .filter(parent -> isOurs(parent.path("parentRef")))
                .findFirst()
                .map(parent -> parent.path("conditions"))
                .orElse(Json.object());
        Optional<State> accepted = DomainObjects.current(conditions, "Accepted", live);
        if (accepted.isEmpty()) {
            return new State(
                    false,
                    new Cause(
                            "WaitingForGateway",
                            "The Gateway " + gatewayNamespace() + "/"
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

    private JsonNode spec(List<String> hostNames) {
        ObjectNode spec = Json.object();
        ObjectNode parent = spec.putArray("parentRefs")
                .addObject()
                .put("name", settings.gateway().name())
                .put("namespace", gatewayNamespace());
        if (!settings.gateway().section().isEmpty()) {
            parent.put("sectionName", settings.gateway().section());
        }
        spec.set("hostnames", Json.tree(hostNames));
        ObjectNode rule = spec.putArray("rules").addObject();
        rule.putArray("backendRefs").addObject().put("name", settings.service()).put("port", settings.servicePort());
        if (!settings.requestTimeout().isEmpty()) {
            rule.putObject("timeouts").put("request", settings.requestTimeout());
        }
        return spec;
    }

    /** A former Gateway's verdict stays in the status until its own controller removes it. */
    private boolean isOurs(JsonNode parent) {
        return parent.path("name").asString("").equals(settings.gateway().name())
                && parent.path("namespace").asString(broker).equals(gatewayNamespace())
                && parent.path("sectionName")
                        .asString("")
                        .equals(settings.gateway().section());
    }

    private String gatewayNamespace() {
        return settings.gateway().namespace().isEmpty()
                ? broker
                : settings.gateway().namespace();
    }
}

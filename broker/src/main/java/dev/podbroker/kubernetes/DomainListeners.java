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
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The ListenerSets that serve an app's certificate from a Gateway, which nobody need edit: one for each HTTPRoute. */
record DomainListeners(RouteSettings settings, String broker) implements DomainObjects {
    static final String KIND = "ListenerSet";

    private static final int HTTPS_PORT = 443;

    @Override
    public String condition() {
        return "CertificateServed";
    }

    @Override
    public ResourceDefinitionContext kind() {
        return DomainObjects.kind(DomainRoutes.GROUP, KIND);
    }

    @Override
    public boolean enabled() {
        return settings.keepsListeners();
    }

    @Override
    public Cause unserved() {
        return new Cause(
                "GatewayApiMissing",
                "The cluster has no ListenerSet of " + DomainRoutes.GROUP
                        + "/v1. Install the CRDs of Gateway API 1.5 or later.");
    }

    @Override
    public Map<String, JsonNode> specs(String app, List<String> domains) {
        Map<String, JsonNode> specs = new LinkedHashMap<>();
        DomainRoutes.byRoute(app, domains).forEach((name, hostNames) -> specs.put(name, spec(app, hostNames)));
        return specs;
    }

    @Override
    public State judge(GenericKubernetesResource live) {
        JsonNode conditions = Json.tree(live.get("status", "conditions"));
        State waiting = new State(
                false,
                new Cause(
                        "WaitingForGateway",
                        "The Gateway " + settings.gateway().name() + " has not taken up the ListenerSet "
                                + live.getMetadata().getName()
                                + ". It must support them, and admit this namespace in allowedListeners."));
        return Stream.of("Accepted", "Programmed")
                .map(type -> DomainObjects.current(conditions, type, live).orElse(waiting))
                // The CRD fills in this reason before any controller has looked.
                .map(state -> state.cause().reason().equals("Pending") ? waiting : state)
                .filter(state -> !state.holds())
                .findFirst()
                .orElse(new State(true, new Cause("Programmed", "")));
    }

    private JsonNode spec(String app, List<String> hostNames) {
        ObjectNode spec = Json.object();
        spec.putObject("parentRef")
                .put("name", settings.gateway().name())
                .put("namespace", settings.gateway().namespaceOr(broker));
        for (int i = 0; i < hostNames.size(); i++) {
            spec.withArrayProperty("listeners")
                    .addObject()
                    .put("name", "https-" + (i + 1))
                    .put("hostname", hostNames.get(i))
                    .put("port", HTTPS_PORT)
                    .put("protocol", "HTTPS")
                    .putObject("tls")
                    .putArray("certificateRefs")
                    .addObject()
                    .put("name", DomainCertificates.secretOf(app));
        }
        return spec;
    }
}

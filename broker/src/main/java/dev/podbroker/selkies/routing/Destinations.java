package dev.podbroker.selkies.routing;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** Finds the pods behind a destination. Only a Service that was rendered for the session counts, so DNS is never asked. */
final class Destinations {
    private final Map<String, JsonNode> services = new HashMap<>();

    /** The port is a number or a name. */
    record Pods(Map<String, String> selector, String port) {}

    Destinations(List<JsonNode> rendered, String namespace) {
        for (JsonNode service : rendered) {
            String name = service.at("/metadata/name").asString("");
            String qualified = name + "." + namespace;
            List.of(name, qualified, qualified + ".svc", qualified + ".svc.cluster.local")
                    .forEach(host -> services.put(host, service.path("spec")));
        }
    }

    Pods resolve(JsonNode destination) {
        UnservedException.requireOnly(destination, "destination.", "host", "port");
        String host = destination.path("host").asString("");
        JsonNode service = services.get(host);
        if (service == null) {
            throw new UnservedException("the destination '" + host + "' is no Service of this session");
        }
        Map<String, String> selector = Values.textsByName(service.path("selector"));
        if (selector.isEmpty() || service.path("type").asString("").equals("ExternalName")) {
            throw new UnservedException("the Service " + host + " selects no pod");
        }
        JsonNode port = portOf(service, host, destination.at("/port/number").asString(""));
        String target = port.path("targetPort").asString("");
        return new Pods(
                selector,
                target.isEmpty() || target.equals("0") ? port.path("port").asString("") : target);
    }

    private static JsonNode portOf(JsonNode service, String host, String number) {
        List<JsonNode> ports = Values.items(service.path("ports")).stream()
                .filter(port -> Set.of("", "TCP").contains(port.path("protocol").asString("")))
                .filter(port ->
                        number.isEmpty() || port.path("port").asString("").equals(number))
                .toList();
        if (ports.size() != 1) {
            throw new UnservedException(
                    number.isEmpty()
                            ? "destination.port is needed, as the Service " + host + " has " + ports.size()
                                    + " TCP ports"
                            : "the Service " + host + " has no TCP port " + number);
        }
        return ports.get(0);
    }
}

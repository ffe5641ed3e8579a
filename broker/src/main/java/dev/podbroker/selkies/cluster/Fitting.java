package dev.podbroker.selkies.cluster;

import dev.podbroker.kubernetes.EgressPolicy;
import dev.podbroker.kubernetes.Names;
import dev.podbroker.kubernetes.SessionObjects;
import dev.podbroker.store.Json;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Turns what Selkies would apply into what this broker applies. It reads no clock and calls nothing. */
public final class Fitting {

    /** Lists in which the API server takes a key twice from kubectl, but not by server-side apply. */
    private static final Map<String, List<String>> POD_LISTS = Map.of("imagePullSecrets", List.of("name"));

    private static final Map<String, List<String>> CONTAINER_LISTS =
            Map.of("env", List.of("name"), "ports", List.of("containerPort", "protocol"));

    /** Beta versions that Kubernetes has dropped since Selkies, and whose objects mean the same in the final one. */
    private static final Map<String, String> SUCCESSORS = Map.of(
            "rbac.authorization.k8s.io/v1beta1", "rbac.authorization.k8s.io/v1",
            "batch/v1beta1", "batch/v1");

    private Fitting() {}

    /** Copies without Istio's objects, labelled as ours, and with policies that let the broker and the pods talk. */
    public static List<ObjectNode> of(List<ObjectNode> rendered, SessionObjects broker) {
        return rendered.stream()
                .filter(object -> !Marks.isIstio(object))
                .map(object -> fit(object.deepCopy(), broker))
                .toList();
    }

    /** A copy that is marked as one run's, as its pods will be. */
    static ObjectNode ofRun(ObjectNode fitted, String runUid) {
        ObjectNode object = fitted.deepCopy();
        Marks.child(object, "metadata", "annotations").put(Marks.RUN, runUid);
        if (Marks.isWorkload(Marks.kind(object)) && object.at("/spec/template") instanceof ObjectNode template) {
            Marks.child(template, "metadata", "annotations").put(Marks.RUN, runUid);
        }
        return object;
    }

    /** Adds rules to a NetworkPolicy, but only for the directions that it restricts already. */
    static void openPolicy(ObjectNode policy, SessionObjects broker) {
        ObjectNode spec = Marks.child(policy, "spec");
        List<String> types = spec.path("policyTypes")
                .valueStream()
                .map(type -> type.asString(""))
                .toList();
        if (types.isEmpty() || types.contains("Ingress")) {
            ObjectNode fromBroker = Json.object();
            fromBroker.putArray("from").add(Json.tree(broker.brokerPods()));
            addRule(spec, "ingress", fromBroker);
        }
        if (types.isEmpty() ? !spec.path("egress").isEmpty() : types.contains("Egress")) {
            EgressPolicy.podApi(broker).forEach(rule -> addRule(spec, "egress", Json.tree(rule)));
        }
    }

    static boolean isPolicy(JsonNode object) {
        return Marks.kind(object).equals("NetworkPolicy") && Marks.group(object).equals("networking.k8s.io");
    }

    private static ObjectNode fit(ObjectNode object, SessionObjects broker) {
        String kind = Marks.kind(object);
        String apiVersion = object.path("apiVersion").asString("");
        object.put("apiVersion", SUCCESSORS.getOrDefault(apiVersion, apiVersion));
        ObjectNode metadata = Marks.child(object, "metadata");
        metadata.remove(List.of("uid", "resourceVersion", "managedFields", "creationTimestamp"));
        if (!kind.equals("Pod")) { // On a pod, the label means that it runs an app's container.
            Marks.child(metadata, "labels").put(Names.BROKER_LABEL, broker.broker());
        }
        if (isPolicy(object)) {
            openPolicy(object, broker);
        }
        if (kind.equals("StatefulSet")) {
            Marks.child(object, "spec").remove("persistentVolumeClaimRetentionPolicy"); // It could delete a home.
        }
        if (Marks.isWorkload(kind)) {
            Stream.of("/spec", "/spec/template/spec", "/spec/jobTemplate/spec/template/spec")
                    .map(object::at)
                    .forEach(Fitting::dropRepeats);
        }
        return object;
    }

    private static void addRule(ObjectNode spec, String direction, JsonNode rule) {
        ArrayNode rules = spec.get(direction) instanceof ArrayNode existing ? existing : spec.putArray(direction);
        if (rules.valueStream().noneMatch(rule::equals)) {
            rules.add(rule);
        }
    }

    private static void dropRepeats(JsonNode pod) {
        POD_LISTS.forEach((list, key) -> merge(pod.path(list), key, (first, later) -> later));
        merge(pod.path("hostAliases"), List.of("ip"), Fitting::joinAliases);
        Stream.of("initContainers", "containers")
                .flatMap(list -> pod.path(list).valueStream())
                .forEach(container -> CONTAINER_LISTS.forEach(
                        (list, key) -> merge(container.path(list), key, (first, later) -> later)));
    }

    private static JsonNode joinAliases(JsonNode first, JsonNode later) {
        if (first.path("hostnames") instanceof ArrayNode names) {
            later.path("hostnames").forEach(names::add);
        }
        return first;
    }

    /** Leaves one item for each key, where the first stood, so that a variable is still defined before its uses. */
    private static void merge(JsonNode list, List<String> key, BinaryOperator<JsonNode> choose) {
        if (list instanceof ArrayNode items) {
            Map<List<String>, JsonNode> byKey = new LinkedHashMap<>();
            items.forEach(item -> byKey.merge(
                    key.stream()
                            .map(field -> item.path(field).asString(field.equals("protocol") ? "TCP" : ""))
                            .toList(),
                    item,
                    choose));
            items.removeAll().addAll(byKey.values());
        }
    }
}

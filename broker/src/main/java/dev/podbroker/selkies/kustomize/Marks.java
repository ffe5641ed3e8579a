package dev.podbroker.selkies.kustomize;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** The steps that mark every object of a build: namespace, name prefix, labels and annotations. */
final class Marks {
    private static final List<String> AFFINITY_SELECTORS = Stream.of("podAffinity", "podAntiAffinity")
            .flatMap(affinity -> Stream.of(
                            "preferredDuringSchedulingIgnoredDuringExecution/podAffinityTerm",
                            "requiredDuringSchedulingIgnoredDuringExecution")
                    .map(term -> "spec/template/spec/affinity/" + affinity + "/" + term + "/labelSelector"))
            .toList();

    private Marks() {}

    static void namespace(Resource resource, String namespace) {
        if (!Kinds.isClusterWide(resource.builtInKind())) {
            make(resource, "metadata").put("namespace", namespace);
        }
        if (Kinds.isBinding(resource.builtInKind())) {
            Trees.maps(resource.body(), "subjects").stream()
                    .filter(subject -> Trees.text(subject, "name").equals("default"))
                    .forEach(subject -> subject.put("namespace", namespace));
        }
    }

    static void prefix(Resource resource, String prefix) {
        String kind = resource.builtInKind();
        if (!kind.equals("CustomResourceDefinition") && !kind.equals("APIService")) {
            make(resource, "metadata").put("name", prefix + resource.name());
        }
    }

    static void labels(Resource resource, Map<String, String> labels) {
        String kind = resource.builtInKind();
        List<ObjectNode> maps = inEveryMetadata(resource, "labels");
        selector(kind).ifPresent(path -> maps.add(make(resource, path)));
        joinedSelectors(kind).forEach(path -> maps.addAll(Trees.maps(resource.body(), path + "/matchLabels")));
        if (kind.equals("StatefulSet")) {
            Trees.maps(resource.body(), "spec/volumeClaimTemplates")
                    .forEach(claim -> maps.add(Trees.make(claim, "metadata/labels", resource.position())));
        }
        maps.forEach(map -> labels.forEach(map::put));
    }

    static void annotations(Resource resource, Map<String, String> annotations) {
        inEveryMetadata(resource, "annotations").forEach(map -> annotations.forEach(map::put));
    }

    private static List<ObjectNode> inEveryMetadata(Resource resource, String field) {
        List<ObjectNode> maps = new ArrayList<>();
        maps.add(make(resource, "metadata/" + field));
        Kinds.templates(resource.builtInKind()).forEach(path -> maps.add(make(resource, path + "/metadata/" + field)));
        return maps;
    }

    /** The selector that is made where it is absent. */
    private static Optional<String> selector(String kind) {
        return switch (kind) {
            case "Service", "ReplicationController" -> Optional.of("spec/selector");
            case "Deployment", "StatefulSet", "DaemonSet", "ReplicaSet" -> Optional.of("spec/selector/matchLabels");
            default -> Optional.empty();
        };
    }

    /** The selectors that get the labels only if they already match by labels. */
    private static List<String> joinedSelectors(String kind) {
        return switch (kind) {
            case "NetworkPolicy" ->
                List.of("spec/podSelector", "spec/ingress/from/podSelector", "spec/egress/to/podSelector");
            case "Deployment", "StatefulSet" -> AFFINITY_SELECTORS;
            case "Job", "PodDisruptionBudget" -> List.of("spec/selector");
            case "CronJob" -> List.of("spec/jobTemplate/spec/selector");
            default -> List.of();
        };
    }

    private static ObjectNode make(Resource resource, String path) {
        return Trees.make(resource.body(), path, resource.position());
    }
}

package dev.podbroker.selkies.kustomize;

import java.util.Map;
import java.util.Optional;

/** The fields by which Kubernetes tells the items of a list apart. */
final class MergeKeys {
    private static final Map<String, String> BY_FIELD = Map.ofEntries(
            Map.entry("containers", "name"),
            Map.entry("initContainers", "name"),
            Map.entry("ephemeralContainers", "name"),
            Map.entry("env", "name"),
            Map.entry("volumeMounts", "mountPath"),
            Map.entry("volumeDevices", "devicePath"),
            Map.entry("hostAliases", "ip"),
            Map.entry("topologySpreadConstraints", "topologyKey"),
            Map.entry("ownerReferences", "uid"),
            Map.entry("secrets", "name"),
            Map.entry("webhooks", "name"));

    private MergeKeys() {}

    /** Empty for a list that a patch replaces. The kind is empty for a custom one. */
    static Optional<String> of(String kind, String field) {
        if (kind.isEmpty()) {
            return Optional.empty();
        }
        boolean holdsPod = Kinds.podSpec(kind).isPresent();
        return switch (field) {
            case "ports" ->
                holdsPod ? Optional.of("containerPort") : Optional.of("port").filter(key -> kind.equals("Service"));
            case "imagePullSecrets", "volumes" -> Optional.of("name").filter(key -> holdsPod);
            default -> Optional.ofNullable(BY_FIELD.get(field));
        };
    }

    /** Whether a list of plain values merges as a set. */
    static boolean isSet(String kind, String field) {
        return !kind.isEmpty() && field.equals("finalizers");
    }
}

package dev.podbroker.selkies.kustomize;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/** Points the fields that name another object of the build at that object's new name. */
final class References {
    private static final Map<String, String> IN_CONTAINERS = Map.of(
            "env/valueFrom/configMapKeyRef/name", "ConfigMap",
            "env/valueFrom/secretKeyRef/name", "Secret",
            "envFrom/configMapRef/name", "ConfigMap",
            "envFrom/secretRef/name", "Secret");
    private static final Map<String, String> IN_PODS = Map.of(
            "serviceAccountName", "ServiceAccount",
            "imagePullSecrets/name", "Secret",
            "volumes/configMap/name", "ConfigMap",
            "volumes/secret/secretName", "Secret",
            "volumes/projected/sources/configMap/name", "ConfigMap",
            "volumes/projected/sources/secret/name", "Secret",
            "volumes/persistentVolumeClaim/claimName", "PersistentVolumeClaim");
    private static final Map<String, Map<String, String>> BY_KIND = Map.of(
            "StatefulSet",
                    Map.of(
                            "spec/serviceName",
                            "Service",
                            "spec/volumeClaimTemplates/spec/storageClassName",
                            "StorageClass"),
            "PersistentVolumeClaim",
                    Map.of("spec/volumeName", "PersistentVolume", "spec/storageClassName", "StorageClass"),
            "PersistentVolume", Map.of("spec/storageClassName", "StorageClass"),
            "ServiceAccount", Map.of("imagePullSecrets/name", "Secret"),
            "Role", Map.of("rules/resourceNames", "Secret"),
            "ClusterRole", Map.of("rules/resourceNames", "Secret"),
            "Ingress",
                    Map.of(
                            "spec/backend/serviceName", "Service",
                            "spec/rules/http/paths/backend/serviceName", "Service",
                            "spec/tls/secretName", "Secret"));
    private static final Set<String> SCALED = Set.of("Deployment", "ReplicaSet", "ReplicationController");

    private record Key(String kind, String originalName) {}

    private final Map<Key, Resource> objects = new HashMap<>();

    References(Collection<Resource> build) {
        build.forEach(resource -> objects.put(new Key(resource.builtInKind(), resource.originalName()), resource));
    }

    void rewrite(Resource resource) {
        String kind = resource.builtInKind();
        ObjectNode body = resource.body();
        rewrite(body, BY_KIND.getOrDefault(kind, Map.of()));
        Kinds.podSpec(kind).ifPresent(path -> Trees.maps(body, path).forEach(this::rewritePod));
        if (Kinds.isBinding(kind)) {
            rewrite(body, "roleRef/name", Trees.text(body, "roleRef/kind"));
            Trees.maps(body, "subjects").forEach(this::rewriteSubject);
        }
        String scaled = Trees.text(body, "spec/scaleTargetRef/kind");
        if (kind.equals("HorizontalPodAutoscaler") && SCALED.contains(scaled)) {
            rewrite(body, "spec/scaleTargetRef/name", scaled);
        }
    }

    private void rewritePod(ObjectNode pod) {
        rewrite(pod, IN_PODS);
        for (String list : List.of("containers", "initContainers")) {
            Trees.maps(pod, list).forEach(container -> rewrite(container, IN_CONTAINERS));
        }
    }

    private void rewriteSubject(ObjectNode subject) {
        Resource account = objects.get(new Key("ServiceAccount", Trees.text(subject, "name")));
        String namespace = Trees.text(subject, "namespace");
        if (account != null
                && Trees.text(subject, "kind").equals("ServiceAccount")
                && (namespace.isEmpty() || namespace.equals(account.originalNamespace()))) {
            subject.put("name", account.name()).put("namespace", account.namespace());
        }
    }

    private void rewrite(ObjectNode root, Map<String, String> kindsByPath) {
        kindsByPath.forEach((path, kind) -> rewrite(root, path, kind));
    }

    private void rewrite(ObjectNode root, String path, String kind) {
        int slash = path.lastIndexOf('/');
        String field = path.substring(slash + 1);
        for (ObjectNode parent : slash < 0 ? List.of(root) : Trees.maps(root, path.substring(0, slash))) {
            if (parent.get(field) instanceof ArrayNode names) {
                for (int i = 0; i < names.size(); i++) {
                    names.set(i, renamed(kind, names.get(i)));
                }
            } else if (parent.has(field)) {
                parent.set(field, renamed(kind, parent.get(field)));
            }
        }
    }

    private JsonNode renamed(String kind, JsonNode name) {
        Resource named = name.isString() ? objects.get(new Key(kind, name.asString())) : null;
        return named == null ? name : StringNode.valueOf(named.name());
    }
}

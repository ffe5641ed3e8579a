package dev.podbroker.selkies.kustomize;

import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What the steps of a build know about Kubernetes' own kinds. */
final class Kinds {
    private static final Set<String> DOTTED_GROUPS = Set.of(
            "admissionregistration.k8s.io",
            "apiextensions.k8s.io",
            "apiregistration.k8s.io",
            "certificates.k8s.io",
            "coordination.k8s.io",
            "discovery.k8s.io",
            "events.k8s.io",
            "flowcontrol.apiserver.k8s.io",
            "networking.k8s.io",
            "node.k8s.io",
            "rbac.authorization.k8s.io",
            "scheduling.k8s.io",
            "storage.k8s.io");
    private static final Set<String> CLUSTER_WIDE = Set.of(
            "APIService",
            "CSIDriver",
            "CSINode",
            "CertificateSigningRequest",
            "ClusterRole",
            "ClusterRoleBinding",
            "ComponentStatus",
            "CustomResourceDefinition",
            "FlowSchema",
            "IngressClass",
            "MutatingWebhookConfiguration",
            "Namespace",
            "Node",
            "PersistentVolume",
            "PodSecurityPolicy",
            "PriorityClass",
            "PriorityLevelConfiguration",
            "RuntimeClass",
            "StorageClass",
            "ValidatingWebhookConfiguration",
            "VolumeAttachment");

    private Kinds() {}

    static boolean isBuiltIn(String apiVersion) {
        String group = apiVersion.substring(0, Math.max(0, apiVersion.indexOf('/')));
        return !group.contains(".") || DOTTED_GROUPS.contains(group);
    }

    static boolean isClusterWide(String kind) {
        return CLUSTER_WIDE.contains(kind);
    }

    static boolean isBinding(String kind) {
        return kind.equals("RoleBinding") || kind.equals("ClusterRoleBinding");
    }

    /** The paths of the templates that a kind holds, each with a metadata and a spec. The pod's comes last. */
    static List<String> templates(String kind) {
        return switch (kind) {
            case "Deployment", "StatefulSet", "DaemonSet", "ReplicaSet", "ReplicationController", "Job" ->
                List.of("spec/template");
            case "CronJob" -> List.of("spec/jobTemplate", "spec/jobTemplate/spec/template");
            default -> List.of();
        };
    }

    static Optional<String> podSpec(String kind) {
        return kind.equals("Pod")
                ? Optional.of("spec")
                : templates(kind).stream().reduce((outer, inner) -> inner).map(template -> template + "/spec");
    }
}

package dev.podbroker.install;

import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import java.util.List;
import java.util.Locale;

/** The kinds of object that an install handles. They are listed, so that a kind not yet served needs no discovery. */
record Kind(String apiVersion, String name, String plural, boolean namespaced) {
    private static final String RBAC = "rbac.authorization.k8s.io/v1";
    private static final String ADMISSION = "admissionregistration.k8s.io/v1";

    static final Kind NAMESPACE = regular("v1", "Namespace", false);
    static final Kind CRD = regular("apiextensions.k8s.io/v1", "CustomResourceDefinition", false);
    static final Kind DEPLOYMENT = regular("apps/v1", "Deployment", true);
    static final Kind SECRET = regular("v1", "Secret", true);
    static final Kind ISSUER = regular("cert-manager.io/v1", "Issuer", true);
    static final Kind CERTIFICATE = regular("cert-manager.io/v1", "Certificate", true);
    static final Kind PRIORITY_CLASS = new Kind("scheduling.k8s.io/v1", "PriorityClass", "priorityclasses", false);

    /** All that cert-manager's manifest may hold, in the order in which it is applied. */
    static final List<Kind> OF_CERT_MANAGER = List.of(
            CRD,
            NAMESPACE,
            regular("v1", "ServiceAccount", true),
            regular("v1", "ConfigMap", true),
            regular(RBAC, "ClusterRole", false),
            regular(RBAC, "Role", true),
            regular(RBAC, "ClusterRoleBinding", false),
            regular(RBAC, "RoleBinding", true),
            regular("v1", "Service", true),
            DEPLOYMENT,
            regular(ADMISSION, "MutatingWebhookConfiguration", false),
            regular(ADMISSION, "ValidatingWebhookConfiguration", false));

    /** Deleting one of these would take everything in it along. */
    boolean holdsObjects() {
        return equals(CRD) || equals(NAMESPACE);
    }

    ResourceDefinitionContext context() {
        int slash = apiVersion.indexOf('/');
        return new ResourceDefinitionContext.Builder()
                .withGroup(apiVersion.substring(0, Math.max(0, slash)))
                .withVersion(apiVersion.substring(slash + 1))
                .withKind(name)
                .withPlural(plural)
                .withNamespaced(namespaced)
                .build();
    }

    private static Kind regular(String apiVersion, String name, boolean namespaced) {
        return new Kind(apiVersion, name, name.toLowerCase(Locale.ROOT) + "s", namespaced);
    }
}

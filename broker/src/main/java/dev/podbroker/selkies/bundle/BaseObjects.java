package dev.podbroker.selkies.bundle;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.store.Json;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Secret;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import tools.jackson.databind.node.ObjectNode;

/** What Selkies' broker adds to builds. */
final class BaseObjects {
    private static final String CONNECTOR_IAM = "iam.cnrm.cloud.google.com/v1beta1";

    private BaseObjects() {}

    /** A namespace, the account that its pods run as, that account's cloud identity, and a closed door. */
    static List<ObjectNode> of(String namespace, String project) {
        String cloudAccount = "broker-user@" + project + ".iam.gserviceaccount.com";
        ObjectNode member = object(
                CONNECTOR_IAM,
                "IAMPolicyMember",
                namespace + "-wi",
                Map.of("cnrm.cloud.google.com/deletion-policy", "abandon"));
        member.putObject("spec")
                .put("member", "serviceAccount:" + project + ".svc.id.goog[" + namespace + "/" + namespace + "]")
                .put("role", "roles/iam.workloadIdentityUser")
                .putObject("resourceRef")
                .put("apiVersion", CONNECTOR_IAM)
                .put("kind", "IAMServiceAccount")
                .put("external", "projects/" + project + "/serviceAccounts/" + cloudAccount);
        return List.of(
                object("v1", "Namespace", namespace, Map.of("cnrm.cloud.google.com/project-id", project)),
                object("v1", "ServiceAccount", namespace, Map.of("iam.gke.io/gcp-service-account", cloudAccount)),
                member,
                policy());
    }

    /** A copy without what ties the Secret to its original, such as its UID and owners. */
    static ObjectNode pullSecret(Secret secret) {
        ObjectMeta metadata = secret.getMetadata();
        Map<String, String> annotations = new TreeMap<>(requireNonNullElse(metadata.getAnnotations(), Map.of()));
        annotations.remove("kubectl.kubernetes.io/last-applied-configuration");
        ObjectNode copy = object("v1", "Secret", metadata.getName(), annotations);
        copy.withObjectProperty("metadata")
                .set("labels", Json.tree(requireNonNullElse(metadata.getLabels(), Map.of())));
        copy.put("type", secret.getType()).set("data", Json.tree(requireNonNullElse(secret.getData(), Map.of())));
        return copy;
    }

    private static ObjectNode policy() {
        ObjectNode policy = object("networking.k8s.io/v1", "NetworkPolicy", "deny-all", Map.of());
        ObjectNode spec = policy.putObject("spec");
        spec.putObject("podSelector");
        spec.putArray("policyTypes").add("Ingress");
        spec.putArray("ingress")
                .addObject()
                .putArray("from")
                .addObject()
                .putObject("namespaceSelector")
                .putObject("matchLabels")
                .put("install.operator.istio.io/owner-kind", "IstioControlPlane");
        return policy;
    }

    private static ObjectNode object(String apiVersion, String kind, String name, Map<String, String> annotations) {
        ObjectNode object = Json.object().put("apiVersion", apiVersion).put("kind", kind);
        object.putObject("metadata").put("name", name).set("annotations", Json.tree(annotations));
        return object;
    }
}

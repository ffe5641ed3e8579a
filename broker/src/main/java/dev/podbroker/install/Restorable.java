package dev.podbroker.install;

import dev.podbroker.kubernetes.Names;
import java.util.List;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Which objects belong in a backup, and the form in which another cluster takes them. */
final class Restorable {
    private static final Set<String> MADE_BY_CLUSTER = Set.of("kube-root-ca.crt", "openshift-service-ca.crt");
    private static final Set<String> PASSING_SECRETS =
            Set.of("helm.sh/release.v1", "kubernetes.io/service-account-token");

    /** It tells of a pod that the new cluster does not have. */
    private static final String RUN_RECORD = "app.broker/record";

    private Restorable() {}

    static boolean isWanted(JsonNode object, String broker) {
        JsonNode metadata = object.path("metadata");
        JsonNode labels = metadata.path("labels");
        String name = metadata.path("name").asString();
        boolean derived = metadata.has("ownerReferences")
                || labels.has(RUN_RECORD)
                || labels.path("app.kubernetes.io/part-of").asString("").equals(Names.BROKER_NAME);
        return !metadata.has("deletionTimestamp")
                && switch (object.path("kind").asString()) {
                    // A user's is where their claims are restored to. One that was made beforehand has no label.
                    case "Namespace" ->
                        name.equals(broker)
                                || (metadata.path("annotations").has(Names.USER_ANNOTATION)
                                        && labels.path(Names.BROKER_LABEL)
                                                .asString(broker)
                                                .equals(broker));
                    case "ConfigMap" -> !derived && !MADE_BY_CLUSTER.contains(name);
                    case "Secret" ->
                        !derived
                                && !PASSING_SECRETS.contains(object.path("type").asString(""));
                    default -> true;
                };
    }

    static ObjectNode of(ObjectNode stored) {
        ObjectNode object = stored.deepCopy();
        object.remove("status");
        ObjectNode metadata =
                object.withObjectProperty("metadata").retain("name", "namespace", "labels", "annotations");
        if (metadata.get("annotations") instanceof ObjectNode annotations) {
            annotations.remove("kubectl.kubernetes.io/last-applied-configuration");
        }
        if (object.path("kind").asString().equals("BrokerAppUserConfig")
                && object.get("spec") instanceof ObjectNode session) {
            // Were it to start before its claim is back, it would get an empty home of that name.
            session.put("state", "Stopped").remove(List.of("run", "keepUntil", "deleteHome"));
        }
        return object;
    }
}

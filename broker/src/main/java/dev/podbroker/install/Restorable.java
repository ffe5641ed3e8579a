package dev.podbroker.install;

import dev.podbroker.kubernetes.ClusterUsage;
import dev.podbroker.kubernetes.Names;
import dev.podbroker.store.UsageRecords;
import dev.podbroker.usage.Codec;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Which objects belong in a backup, and the form in which another cluster takes them. */
final class Restorable {
    private static final Set<String> MADE_BY_CLUSTER = Set.of("kube-root-ca.crt", "openshift-service-ca.crt");
    private static final Set<String> PASSING_SECRETS =
            Set.of("helm.sh/release.v1", "kubernetes.io/service-account-token");

    /** The owners of serving certificates and of OpenShift's pull secrets, which suit only the cluster that made them. */
    private static final Set<String> REMAKERS = Set.of("Service", "ServiceAccount", "ClusterServiceVersion");

    /** It tells of a pod that the new cluster does not have. */
    private static final String RUN_RECORD = "app.broker/record";

    private Restorable() {}

    static boolean isWanted(JsonNode object, String broker) {
        JsonNode metadata = object.path("metadata");
        JsonNode labels = metadata.path("labels");
        String name = metadata.path("name").asString();
        boolean derived = labels.has(RUN_RECORD) || isMadeAgain(metadata);
        return !metadata.has("deletionTimestamp")
                && switch (object.path("kind").asString()) {
                    // A user's is where their claims are restored to. One that was made beforehand has no label.
                    case "Namespace" ->
                        name.equals(broker)
                                || (metadata.path("annotations").has(Names.USER_ANNOTATION)
                                        && labels.path(Names.BROKER_LABEL)
                                                .asString(broker)
                                                .equals(broker));
                    case "ConfigMap" -> !derived && !MADE_BY_CLUSTER.contains(name) && !isOfChart(name, labels);
                    case "Secret" ->
                        !derived
                                && !PASSING_SECRETS.contains(object.path("type").asString(""));
                    default -> true;
                };
    }

    /** Not for any owner: what an operator of secrets or certificates makes may be the only copy of a key. */
    private static boolean isMadeAgain(JsonNode metadata) {
        return metadata.path("ownerReferences")
                .valueStream()
                .anyMatch(owner -> metadata.path("labels").has(Names.BROKER_LABEL)
                        || REMAKERS.contains(owner.path("kind").asString("")));
    }

    /** Helm refuses to install over one of these. Admins put {@code part-of} on objects of their own too. */
    private static boolean isOfChart(String name, JsonNode labels) {
        return name.startsWith(Names.BROKER_NAME + "-")
                && labels.path("app.kubernetes.io/part-of").asString("").equals(Names.BROKER_NAME)
                && labels.has("app.kubernetes.io/instance")
                && labels.has("app.kubernetes.io/version");
    }

    static ObjectNode of(ObjectNode stored, Instant now) {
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
        if (metadata.path("labels").path(ClusterUsage.LABEL).asString("").equals(UsageRecords.OPEN)
                && object.get("binaryData") instanceof ObjectNode files
                && files.has(ClusterUsage.FILE)) {
            // Or what ran at the backup would be counted until the restore.
            byte[] record =
                    Base64.getDecoder().decode(files.path(ClusterUsage.FILE).asString());
            files.put(ClusterUsage.FILE, Base64.getEncoder().encodeToString(Codec.endingBy(record, now)));
        }
        return object;
    }
}

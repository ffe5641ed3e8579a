package dev.podbroker.selkies.cluster;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.identity.User;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The labels, annotations and kinds that decide what becomes of a bundle's objects. */
final class Marks {
    static final String MANAGED_BY = "app.kubernetes.io/managed-by";

    /** What {@link #MANAGED_BY} says on a pool's pod once it is claimed. */
    static final String CLAIMED = "reservation-broker";

    static final String DELETION_POLICY = "app.broker/deletion-policy";
    static final String POOL_OF = "app.broker/app";
    static final String SESSION_KEY = "app.broker/session-key";
    static final String KINDS = "app.broker/last-applied-object-types";
    static final String USER_PARAMS = "app.broker/user-params";

    /** On what one run made, the UID of that run's record. */
    static final String RUN = "app.broker/run";

    /** On the ConfigMaps that hold records: {@code run} or {@code pool}. */
    static final String RECORD = "app.broker/record";

    private static final Set<String> WORKLOADS =
            Set.of("StatefulSet", "Deployment", "DaemonSet", "ReplicaSet", "Job", "CronJob", "Pod");

    private Marks() {}

    static String kind(JsonNode object) {
        return object.path("kind").asString("");
    }

    static String group(JsonNode object) {
        String apiVersion = object.path("apiVersion").asString("");
        return apiVersion.substring(0, Math.max(0, apiVersion.indexOf('/')));
    }

    /** A field of the metadata, or the empty string. */
    static String meta(JsonNode object, String field) {
        return object.path("metadata").path(field).asString("");
    }

    static String label(JsonNode object, String key) {
        return object.path("metadata").path("labels").path(key).asString("");
    }

    static String annotation(JsonNode object, String key) {
        return object.path("metadata").path("annotations").path(key).asString("");
    }

    static String title(JsonNode object) {
        return kind(object) + " " + meta(object, "name");
    }

    static boolean isDeleting(JsonNode object) {
        return !meta(object, "deletionTimestamp").isEmpty();
    }

    /** Whether the object outlives its session. */
    static boolean isKept(JsonNode object) {
        return label(object, DELETION_POLICY).equals("abandon") || kind(object).equals("Namespace");
    }

    static boolean isStorage(JsonNode object) {
        return kind(object).equals("PersistentVolumeClaim") || kind(object).equals("PersistentVolume");
    }

    /** A claim that a StatefulSet made begins with its template's name, and one of the bundle's own with the session's. */
    static boolean isMadeFromTemplate(String claimName, String sessionId) {
        return !claimName.startsWith(sessionId + "-");
    }

    static boolean isWorkload(String kind) {
        return WORKLOADS.contains(kind);
    }

    static boolean isIstio(JsonNode object) {
        return group(object).endsWith(".istio.io");
    }

    static boolean isConfigConnector(JsonNode object) {
        return group(object).endsWith(".cnrm.cloud.google.com");
    }

    /** Whether an annotation's text names this user. Selkies kept an address's capitals. */
    static boolean names(@Nullable String annotation, User user) {
        return User.parse(requireNonNullElse(annotation, ""))
                .filter(user::succeeds)
                .isPresent();
    }

    /** The map below an object's field. It is made if the field is absent or null. */
    static ObjectNode child(ObjectNode parent, String... path) {
        ObjectNode node = parent;
        for (String field : path) {
            node = node.get(field) instanceof ObjectNode existing ? existing : node.putObject(field);
        }
        return node;
    }
}

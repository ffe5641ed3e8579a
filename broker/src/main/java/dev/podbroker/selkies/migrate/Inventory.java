package dev.podbroker.selkies.migrate;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.catalog.App;
import dev.podbroker.crds.SessionSpec;
import dev.podbroker.crds.SessionStatus;
import dev.podbroker.crds.UserSpec;
import dev.podbroker.session.Session;
import dev.podbroker.store.Stored;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a cluster holds, as far as moving over is concerned.
 *
 * @param namespace the broker's
 * @param configs the user configs of every namespace, Selkies' and ours
 * @param workloads Selkies' StatefulSets and claimed pods, less those that are being deleted
 * @param installed whether our CRDs are there
 * @param oldBroker the name of a pod that runs Selkies' broker, if one does
 */
record Inventory(
        String namespace,
        Map<String, App> apps,
        Map<String, Map<String, String>> configMaps,
        List<Stored<SessionSpec, SessionStatus>> configs,
        List<Stored<UserSpec, Void>> users,
        List<ObjectMeta> namespaces,
        List<ObjectMeta> workloads,
        List<ObjectMeta> volumeClaims,
        boolean installed,
        @Nullable String oldBroker) {

    static final String MANAGED_BY = "app.kubernetes.io/managed-by";
    static final String APP_LABEL = "app.kubernetes.io/name";
    static final String INSTANCE_LABEL = "app.kubernetes.io/instance";
    static final String BROKER_LABEL = "app.broker/broker";
    static final String USER_ANNOTATION = "app.broker/user";
    static final String RUN_ANNOTATION = "app.broker/run";

    Optional<Map<String, String>> configMap(String name) {
        return Optional.ofNullable(configMaps.get(name));
    }

    /** The configs that Selkies keeps in users' namespaces. */
    Stream<Stored<SessionSpec, SessionStatus>> oldConfigs() {
        return configs.stream()
                .filter(config -> Spelling.isUserNamespace(config.metadata().getNamespace()));
    }

    /** The sessions that this broker already has. */
    Stream<Session> sessions() {
        return configs.stream()
                .filter(config -> namespace.equals(config.metadata().getNamespace()))
                .flatMap(config -> Session.of(config).stream());
    }

    boolean isAnotherBrokers(ObjectMeta metadata) {
        return !List.of("", namespace).contains(label(metadata, BROKER_LABEL));
    }

    static String label(ObjectMeta metadata, String key) {
        return requireNonNullElse(metadata.getLabels(), Map.<String, String>of())
                .getOrDefault(key, "");
    }

    /** Whether this broker, or another like it, has made or claimed the object. */
    static boolean isOurs(ObjectMeta metadata) {
        return !label(metadata, BROKER_LABEL).isEmpty()
                || !annotation(metadata, RUN_ANNOTATION).isEmpty();
    }

    private static String annotation(ObjectMeta metadata, String key) {
        return requireNonNullElse(metadata.getAnnotations(), Map.<String, String>of())
                .getOrDefault(key, "");
    }

    static String owner(ObjectMeta metadata) {
        return annotation(metadata, USER_ANNOTATION);
    }

    static String path(ObjectMeta metadata) {
        return metadata.getNamespace() + "/" + metadata.getName();
    }
}

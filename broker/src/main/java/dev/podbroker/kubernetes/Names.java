package dev.podbroker.kubernetes;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.catalog.AppRules;
import dev.podbroker.identity.User;
import dev.podbroker.session.Instance;
import dev.podbroker.session.Launch;
import dev.podbroker.session.SessionKey;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Every name, label and annotation of the objects that the broker makes. Most are frozen: homes are found by them. */
public final class Names {
    public static final String BROKER_LABEL = "app.broker/broker";
    public static final String APP_LABEL = "app.kubernetes.io/name";
    public static final String SESSION_LABEL = "app.kubernetes.io/instance";
    static final String NAMESPACE_LABEL = "kubernetes.io/metadata.name";
    static final String TIER_LABEL = "app.broker/tier";
    /** On the Secrets and ConfigMaps that stay only as long as a pod needs them. */
    static final String COMPANION_LABEL = "app.broker/companion";

    static final String REVISION_OF_LABEL = "app.broker/revision-of";

    /** On a warm pod, until it is claimed. */
    static final String SPARE_LABEL = "app.broker/spare";

    public static final String USER_ANNOTATION = "app.broker/user";
    static final String SESSION_NAME_ANNOTATION = "app.broker/session-name";
    static final String STAMP_ANNOTATION = "app.broker/launch";

    static final String APP_CONTAINER = "app";
    static final String NETWORK_POLICY = "pod-broker";
    static final String KEYS_SECRET = AppRules.PRIVATE_SECRET_PREFIX + "keys";
    static final String LEASE = "pod-broker-controller";
    /** The broker's own pods carry this as {@link #APP_LABEL}, and only they may reach users' pods. */
    public static final String BROKER_NAME = "pod-broker";

    private static final String POOL_PREFIX = "pool-";
    private static final int USER_ID_LENGTH = 10;
    private static final int NAME_HASH_LENGTH = 6;

    private Names() {}

    public static String namespace(User user) {
        return "user-" + user.id();
    }

    /** Where the pod is. A claimed one stays in its pool's namespace. */
    static String namespace(Instance instance) {
        return instance.stamp().warmName() == null
                ? namespaceOfSession(instance.sessionId())
                : pool(instance.stamp().app());
    }

    static String namespace(Launch launch) {
        SessionKey key = launch.key();
        return key == null ? pool(launch.app().name()) : namespaceOfSession(key.id());
    }

    static String pool(String app) {
        return POOL_PREFIX + app;
    }

    /** Empty unless the namespace is a pool's. */
    static Optional<String> appOfPool(String namespace) {
        return namespace.startsWith(POOL_PREFIX)
                ? Optional.of(namespace.substring(POOL_PREFIX.length()))
                : Optional.empty();
    }

    /** The inverse of {@link SessionKey#id}, as far as the user's id. */
    public static String namespaceOfSession(String sessionId) {
        int hyphen = sessionId.lastIndexOf('-');
        int end = sessionId.length() - hyphen - 1 == NAME_HASH_LENGTH ? hyphen : sessionId.length();
        return "user-" + sessionId.substring(Math.max(0, end - USER_ID_LENGTH), Math.max(0, end));
    }

    static String egressPolicy(String app) {
        return NETWORK_POLICY + "-egress-" + app;
    }

    public static String home(String sessionId) {
        return "home-" + sessionId;
    }

    /** Named for the nonce, so that a late write can never change the secret of a later pod. */
    static String instanceSecret(String pod, String nonce) {
        return AppRules.PRIVATE_SECRET_PREFIX + pod + "-" + nonce.substring(0, Math.min(8, nonce.length()));
    }

    /** The inverse of {@link #instanceSecret}. No Secret that is copied has such a name. */
    static Optional<String> podOfSecret(String secret) {
        int start = AppRules.PRIVATE_SECRET_PREFIX.length();
        int end = secret.lastIndexOf('-');
        return secret.startsWith(AppRules.PRIVATE_SECRET_PREFIX) && end > start
                ? Optional.of(secret.substring(start, end))
                : Optional.empty();
    }

    static Map<String, String> labels(String broker) {
        return new TreeMap<>(Map.of("app.kubernetes.io/managed-by", BROKER_NAME, BROKER_LABEL, broker));
    }

    public static ObjectMeta metadata(String broker, @Nullable String namespace, String name) {
        ObjectMeta metadata = new ObjectMeta();
        metadata.setNamespace(namespace);
        metadata.setName(name);
        metadata.setLabels(labels(broker));
        return metadata;
    }

    static ObjectMeta sessionMetadata(String broker, SessionKey key, String name) {
        ObjectMeta metadata = metadata(broker, namespace(key.user()), name);
        metadata.getLabels().put(APP_LABEL, key.app());
        metadata.getLabels().put(SESSION_LABEL, key.id());
        metadata.getAnnotations().put(USER_ANNOTATION, key.user().address());
        return metadata;
    }

    static ObjectMeta podMetadata(String broker, Launch launch) {
        SessionKey key = launch.key();
        if (key != null) {
            return sessionMetadata(broker, key, launch.name());
        }
        ObjectMeta metadata = metadata(broker, namespace(launch), launch.name());
        metadata.getLabels().put(APP_LABEL, launch.app().name());
        metadata.getLabels().put(SESSION_LABEL, launch.name());
        metadata.getLabels().put(SPARE_LABEL, "true");
        return metadata;
    }

    public static @Nullable String label(HasMetadata object, String key) {
        return requireNonNullElse(object.getMetadata().getLabels(), Map.<String, String>of())
                .get(key);
    }

    public static @Nullable String annotation(HasMetadata object, String key) {
        return requireNonNullElse(object.getMetadata().getAnnotations(), Map.<String, String>of())
                .get(key);
    }
}

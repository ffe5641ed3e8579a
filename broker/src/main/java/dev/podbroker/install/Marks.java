package dev.podbroker.install;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The labels and annotations by which a later run knows what an earlier one did. */
final class Marks {
    /** The release that an object belongs to: ours on our CRDs, and cert-manager's on its objects. */
    static final String VERSION = "app.broker/version";

    /** A fingerprint of an object as it was applied. */
    static final String DIGEST = "app.broker/digest";

    static final Map<String, String> OUR_CERT_MANAGER = Map.of("app.broker/installed", "cert-manager");

    private Marks() {}

    static @Nullable String label(HasMetadata object, String key) {
        return requireNonNullElse(object.getMetadata().getLabels(), Map.<String, String>of())
                .get(key);
    }

    static @Nullable String annotation(HasMetadata object, String key) {
        return requireNonNullElse(object.getMetadata().getAnnotations(), Map.<String, String>of())
                .get(key);
    }
}

package dev.podbroker.local;

import dev.podbroker.store.Json;
import dev.podbroker.store.Stored;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.time.Clock;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import java.util.UUID;
import tools.jackson.databind.node.ObjectNode;

/** Keeps an object's metadata as the Kubernetes API server would. */
final class Metadata {
    private Metadata() {}

    /** Fills in what a new object lacks. */
    static void complete(ObjectNode metadata, String name, Clock clock) {
        metadata.put("name", name);
        fill(metadata, "uid", UUID.randomUUID().toString());
        fill(
                metadata,
                "creationTimestamp",
                clock.instant().truncatedTo(ChronoUnit.SECONDS).toString());
        fill(metadata, "resourceVersion", "1");
        if (!metadata.hasNonNull("generation")) {
            metadata.put("generation", 1);
        }
    }

    /** Makes {@code metadata} that of the version after {@code earlier}. */
    static void succeed(ObjectNode metadata, ObjectMeta earlier, boolean specChanged) {
        metadata.put("name", earlier.getName());
        metadata.put("uid", earlier.getUid());
        metadata.put("creationTimestamp", earlier.getCreationTimestamp());
        metadata.put(
                "resourceVersion",
                Long.toString(Json.tree(earlier.getResourceVersion()).asLong(0) + 1));
        metadata.put("generation", earlier.getGeneration() + (specChanged ? 1 : 0));
    }

    /** Whether {@code metadata} is that of the same object, and not of another that has taken its name. */
    static boolean continues(ObjectNode metadata, ObjectMeta earlier) {
        return !metadata.hasNonNull("uid") || metadata.path("uid").asString().equals(earlier.getUid());
    }

    static boolean sameVersion(Stored<?, ?> one, Stored<?, ?> other) {
        return Objects.equals(one.metadata().getUid(), other.metadata().getUid())
                && Objects.equals(
                        one.metadata().getResourceVersion(), other.metadata().getResourceVersion());
    }

    private static void fill(ObjectNode metadata, String field, String value) {
        if (!metadata.hasNonNull(field)) {
            metadata.put(field, value);
        }
    }
}

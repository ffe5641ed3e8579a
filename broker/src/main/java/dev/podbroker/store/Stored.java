package dev.podbroker.store;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/**
 * One version of a stored object. It is shared between threads, so nothing in it may be changed.
 *
 * @param spec null when it cannot be read
 * @param fault why the spec cannot be read
 */
public record Stored<P, S>(
        ObjectMeta metadata,
        @Nullable P spec,
        @Nullable S status,
        @Nullable String fault) {

    /** Reads an object as it is stored. One that does not fit its types carries a fault, and spoils no other. */
    public static <P, S> Stored<P, S> read(
            ObjectMeta metadata,
            @Nullable Object spec,
            @Nullable Object status,
            Class<P> specType,
            Class<S> statusType) {
        S readStatus = readStatus(status, statusType);
        if (spec == null) {
            return new Stored<>(metadata, null, readStatus, "spec is missing");
        }
        try {
            return new Stored<>(metadata, Json.convert(spec, specType), readStatus, null);
        } catch (JacksonException e) {
            return new Stored<>(metadata, null, readStatus, Json.pathOf("spec", e) + " has a value of the wrong kind");
        }
    }

    private static <S> @Nullable S readStatus(@Nullable Object status, Class<S> type) {
        try {
            return status == null || type == Void.class ? null : Json.convert(status, type);
        } catch (JacksonException e) {
            return null; // The controller writes it anew.
        }
    }

    public String name() {
        return metadata.getName();
    }

    public long generation() {
        return requireNonNullElse(metadata.getGeneration(), 0L);
    }

    public Optional<String> annotation(String key) {
        return Optional.ofNullable(metadata.getAnnotations()).map(annotations -> annotations.get(key));
    }
}

package dev.podbroker.catalog;

import org.jspecify.annotations.Nullable;

/**
 * Why a user may not have what they ask for.
 *
 * @param field the choice at fault, such as {@code nodeTier} or {@code params.theme}
 */
public record Refusal(Kind kind, Cause cause, @Nullable String field) {

    public enum Kind {
        NOT_FOUND(404),
        FORBIDDEN(403),
        INVALID(400),
        /** Nothing is wrong with the request, but things as they stand do not allow it. */
        CONFLICT(409),
        /** A part of the broker that this needs does not answer. */
        UNAVAILABLE(503);

        private final int status;

        Kind(int status) {
            this.status = status;
        }

        /** The HTTP status that says so. */
        public int status() {
            return status;
        }
    }

    public Refusal(Kind kind, String reason, String message) {
        this(kind, new Cause(reason, message), null);
    }

    public static Refusal noSuchApp(String name) {
        return new Refusal(Kind.NOT_FOUND, "AppNotFound", "There is no app named " + name + ".");
    }
}

package dev.podbroker.catalog;

import org.jspecify.annotations.Nullable;

/**
 * Why a user may not have what they ask for.
 *
 * @param field the choice at fault, such as {@code nodeTier} or {@code params.theme}
 */
public record Refusal(Kind kind, Cause cause, @Nullable String field) {

    public enum Kind {
        NOT_FOUND,
        FORBIDDEN,
        INVALID,
        /** Nothing is wrong with the request, but things as they stand do not allow it. */
        CONFLICT
    }

    public Refusal(Kind kind, String reason, String message) {
        this(kind, new Cause(reason, message), null);
    }

    public static Refusal noSuchApp(String name) {
        return new Refusal(Kind.NOT_FOUND, "AppNotFound", "There is no app named " + name + ".");
    }
}

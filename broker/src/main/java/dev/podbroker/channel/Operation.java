package dev.podbroker.channel;

import java.util.function.Function;

/**
 * Something that a gateway may ask of a controller. Both types travel as JSON, and during an upgrade between two releases:
 * fields may be added, but not renamed.
 */
public record Operation<Q, R>(String name, Class<Q> request, Class<R> reply) {
    public Operation {
        if (!name.matches("[a-z][-a-z.]*")) {
            throw new IllegalArgumentException("an operation is named in lower case, with dots and hyphens: " + name);
        }
    }

    public Handler<Q, R> handledBy(Function<Q, R> work) {
        return new Handler<>(this, work);
    }
}

package dev.podbroker.selkies.template;

import org.jspecify.annotations.Nullable;

/** A Go pointer in a context: true unless it is nil, whatever it points to. */
public final class Pointer {
    public static final Pointer NIL = new Pointer(Nil.NIL);

    private final Object target;

    private Pointer(Object target) {
        this.target = target;
    }

    /** A pointer to the value, or the nil pointer for null. */
    public static Pointer to(@Nullable Object target) {
        return target == null ? NIL : new Pointer(target);
    }

    boolean isNil() {
        return target instanceof Nil;
    }

    Object target() {
        return target;
    }
}

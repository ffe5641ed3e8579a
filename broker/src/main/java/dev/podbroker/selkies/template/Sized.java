package dev.podbroker.selkies.template;

/** An integer of a type other than {@code int}, which is a {@code Long}. The type shows in print. */
record Sized(String type, long value) {
    static Sized int64(long value) {
        return new Sized("int64", value);
    }
}

package dev.podbroker.cli.client;

import java.time.Duration;

/** A moment on the clock that nobody sets. */
record Deadline(long nanos) {
    /** Keeps the arithmetic within a long. */
    private static final Duration LONGEST = Duration.ofDays(3650);

    static Deadline in(Duration time) {
        return new Deadline(System.nanoTime() + (time.compareTo(LONGEST) > 0 ? LONGEST : time).toNanos());
    }

    static Deadline never() {
        return in(LONGEST);
    }

    Duration left() {
        return Duration.ofNanos(Math.max(0, nanos - System.nanoTime()));
    }

    boolean passed() {
        return left().isZero();
    }

    Deadline orWithin(Duration time) {
        return left().compareTo(time) <= 0 ? this : in(time);
    }
}

package dev.podbroker.selkies.template;

import java.time.Duration;
import java.util.function.LongSupplier;

/** What rendering may still spend. Files that share one are limited together. For one thread. */
public final class Budget {
    static final int LONGEST_TEXT = 4 << 20;
    static final int LONGEST_LIST = 100_000;
    static final int DEEPEST_VALUE = 100;

    private static final long MOST_STEPS = 2_000_000;
    private static final long MOST_BYTES = 64L << 20;
    private static final int BYTES_PER_ITEM = 48;
    /** Bytes that can be read or compared for the price of a step. */
    private static final int BYTES_PER_STEP = 256;
    /** Steps end a runaway template, and do so alike on every machine. Time is the net below them. */
    private static final Duration LONGEST_TIME = Duration.ofSeconds(10);

    private final LongSupplier nanoTime;
    private long steps;
    private long bytes;
    private long nanosLeft = LONGEST_TIME.toNanos();
    private long resumedAt;

    public Budget() {
        this(System::nanoTime);
    }

    Budget(LongSupplier nanoTime) {
        this.nanoTime = nanoTime;
    }

    void resume() {
        resumedAt = nanoTime.getAsLong();
    }

    void pause() {
        nanosLeft -= nanoTime.getAsLong() - resumedAt;
    }

    void step() {
        read(0);
    }

    /** A step that looks at so many bytes. */
    void read(long length) {
        steps += 1 + length / BYTES_PER_STEP;
        if (steps > MOST_STEPS) {
            throw new Fault("rendering takes more than " + MOST_STEPS + " steps");
        }
        if (nanoTime.getAsLong() - resumedAt > nanosLeft) {
            throw new Fault("rendering takes more than " + LONGEST_TIME.toSeconds() + " s");
        }
    }

    /** Pays for the worst case of a search, which cannot be interrupted. */
    void search(String text, String wanted) {
        read((long) Math.max(0, text.length() - wanted.length() + 1) * wanted.length());
    }

    /** A step into a value. Values can hold themselves, or one part many times over. */
    void descend(int depth) {
        step();
        if (depth > DEEPEST_VALUE) {
            throw new Fault("a value is nested more than " + DEEPEST_VALUE + " deep, or holds itself");
        }
    }

    /** Pays for a value that has been made, without its parts. */
    void keep(Object value) {
        if (value instanceof String text) {
            checkText(text.length());
            allocate(text.length());
        } else if (value instanceof Items || value instanceof Dict) {
            int size = Values.length(value);
            checkList(size);
            allocate((size + 1L) * BYTES_PER_ITEM);
        }
    }

    /** Pays for an entry added to a dict. */
    void grow() {
        allocate(BYTES_PER_ITEM);
    }

    static void checkText(long length) {
        if (length > LONGEST_TEXT) {
            throw new Fault("a string or the output is longer than " + (LONGEST_TEXT >> 20) + " MiB");
        }
    }

    static void checkList(long size) {
        if (size > LONGEST_LIST) {
            throw new Fault("a list or dict has more than " + LONGEST_LIST + " items");
        }
    }

    private void allocate(long length) {
        bytes += length;
        if (bytes > MOST_BYTES) {
            throw new Fault("rendering makes more than " + (MOST_BYTES >> 20) + " MiB of values");
        }
    }
}

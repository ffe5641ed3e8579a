package dev.podbroker.selkies.kustomize;

import java.time.Duration;
import tools.jackson.databind.JsonNode;

/** What one render may use up. The sizes do the work; the time is a backstop, and generous for a busy machine. */
public final class Budget {
    /** Real objects nest about 12 deep. */
    static final int MOST_DEPTH = 64;

    /** The largest known bundle makes about 2,000 values. Copies made by aliases and patches count. */
    private static final int MOST_VALUES = 200_000;

    private static final int MOST_CHARACTERS = 8 << 20;
    private static final Duration USUAL_TIME = Duration.ofSeconds(20);

    private final Duration time;
    private final long start = System.nanoTime();
    private long values;
    private long characters;

    public Budget() {
        this(USUAL_TIME);
    }

    Budget(Duration time) {
        this.time = time;
    }

    /** Counts a file's text, as soon as it exists. */
    public void spend(Source source) {
        spend(source.whole(), 0, source.text().length());
    }

    /** Counts one value at a depth. */
    void spendValue(Position where, int depth) {
        if (depth > MOST_DEPTH) {
            throw where.fault("values nest deeper than " + MOST_DEPTH);
        }
        spend(where, 1, 0);
    }

    /** Counts a whole tree that is copied to a depth. */
    void spendCopy(Position where, JsonNode tree, int depth) {
        spendValue(where, depth);
        if (tree.isString()) {
            spend(where, 0, tree.asString().length());
        }
        tree.propertyNames().forEach(key -> spend(where, 0, key.length()));
        tree.forEach(child -> spendCopy(where, child, depth + 1));
    }

    void checkTime(Position where) {
        if (System.nanoTime() - start >= time.toNanos()) {
            throw where.fault("rendering takes longer than " + time.toSeconds() + " s");
        }
    }

    private void spend(Position where, int moreValues, int moreCharacters) {
        values += moreValues;
        characters += moreCharacters;
        if (values > MOST_VALUES) {
            throw where.fault("the bundle makes more than " + MOST_VALUES + " values");
        }
        if (characters > MOST_CHARACTERS) {
            throw where.fault("the bundle makes more than " + (MOST_CHARACTERS >> 20) + " MiB of text");
        }
        checkTime(where);
    }
}

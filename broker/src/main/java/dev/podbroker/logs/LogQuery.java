package dev.podbroker.logs;

import dev.podbroker.catalog.Cause;
import dev.podbroker.catalog.Refusal;
import dev.podbroker.catalog.RefusedException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which part of a log is wanted.
 *
 * @param tail how many of the last lines, from 1 to {@link #MOST_LINES}
 * @param container one of {@link SessionLog#containers}; null for the app's own, or the one that failed
 * @param after the {@link SessionLog#cursor} of an earlier answer, to get only what has been printed since
 */
public record LogQuery(
        int tail, @Nullable String container, @Nullable String after) {
    public static final int USUAL_LINES = 200;
    public static final int MOST_LINES = 5000;

    public LogQuery {
        if (tail < 1 || tail > MOST_LINES) {
            throw new IllegalArgumentException("tail must be from 1 to " + MOST_LINES + ", not " + tail);
        }
        if (after != null && !isCursor(after)) {
            throw new IllegalArgumentException("after must be the cursor of an earlier answer");
        }
    }

    public static boolean isCursor(String text) {
        return Cursor.isOne(text);
    }

    /** The place in this stream after which lines are wanted: 0 for all. */
    public long after(String stream) {
        Cursor cursor = after == null ? null : Cursor.parse(after);
        return cursor != null && cursor.stream().equals(stream) ? cursor.at() : 0;
    }

    /** The container that is asked for, or else the first. */
    public String containerAmong(List<String> names) {
        if (container != null && !names.contains(container)) {
            throw new RefusedException(new Refusal(
                    Refusal.Kind.INVALID,
                    new Cause(
                            "NoSuchContainer",
                            "There is no container named " + container + ". This log has " + String.join(", ", names)
                                    + "."),
                    "container"));
        }
        return container == null ? names.get(0) : container;
    }

    public static LogQuery last(int lines) {
        return new LogQuery(lines, null, null);
    }
}

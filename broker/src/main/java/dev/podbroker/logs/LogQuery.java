package dev.podbroker.logs;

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
    }

    public static LogQuery last(int lines) {
        return new LogQuery(lines, null, null);
    }
}

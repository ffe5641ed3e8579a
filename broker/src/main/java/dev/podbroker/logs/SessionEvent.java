package dev.podbroker.logs;

import java.time.Instant;

/**
 * Something that happened to a session, its pod or its home.
 *
 * @param time when it last happened
 * @param object what it happened to: {@code Session}, or a kind and a name such as {@code Pod/notes-3ca93ad87e}
 */
public record SessionEvent(Instant time, boolean warning, String reason, String message, String object, int count) {
    public static final int MOST = 100;
}

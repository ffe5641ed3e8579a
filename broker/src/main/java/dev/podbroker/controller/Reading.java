package dev.podbroker.controller;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What an instance's idle probe has told so far.
 *
 * @param askedAt when the last finished attempt began
 * @param usedAt the latest use that any attempt told of
 * @param failure why the last attempt told nothing
 */
record Reading(
        Instant askedAt, @Nullable Instant usedAt, @Nullable String failure) {}

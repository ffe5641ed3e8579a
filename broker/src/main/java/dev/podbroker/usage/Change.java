package dev.podbroker.usage;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** At this time the session's meter stops, if it has one, and {@code next} begins, if there is one. */
record Change(String session, Instant at, @Nullable Meter next) {}

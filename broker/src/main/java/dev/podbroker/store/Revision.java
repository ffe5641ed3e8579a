package dev.podbroker.store;

import dev.podbroker.crds.AppSpec;
import java.time.Instant;

/**
 * What an app ran at one time.
 *
 * @param id a digest of {@code spec}, which never changes
 * @param number rises with each change to the app. A revision that returns is given a new one
 * @param spec only the fields that say what runs
 */
public record Revision(String id, long number, Instant createdAt, AppSpec spec) {}

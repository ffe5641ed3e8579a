/**
 * The resources of {@code gcp.solutions/v1}.
 *
 * <p>They are plain classes and not records, so that a new field breaks no caller. Every field is nullable, as a stored
 * object may predate the schema that requires it.
 */
@NullMarked
package dev.podbroker.crds;

import org.jspecify.annotations.NullMarked;

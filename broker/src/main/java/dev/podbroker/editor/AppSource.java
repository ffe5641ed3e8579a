package dev.podbroker.editor;

import dev.podbroker.catalog.Cause;
import org.jspecify.annotations.Nullable;

/**
 * An app as the editor shows it.
 *
 * @param version changes whenever the text does, and when the app is deleted and made anew on a cluster
 * @param place where it is kept, in people's words
 * @param readOnly why it cannot be saved, if so
 */
public record AppSource(
        String name,
        String yaml,
        String version,
        String place,
        @Nullable Cause readOnly) {
    /** Throws a {@link RefusedException} unless a text that was begun from this version may replace it */
    public void requireReplaceable(String seen) {
        if (readOnly != null) {
            throw AppSources.conflict(readOnly);
        }
        if (!version.equals(seen)) {
            throw AppSources.conflict(
                    new Cause("EditConflict", "Someone else has changed " + name + " since you opened it."));
        }
    }
}

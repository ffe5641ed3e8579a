package dev.podbroker.editor;

import dev.podbroker.appfile.AppDocument;
import dev.podbroker.catalog.Cause;
import dev.podbroker.catalog.Refusal;
import dev.podbroker.catalog.RefusedException;

/**
 * Where the text of apps is kept, for the controller. Calls go past every cache and block. They throw {@link
 * RefusedException} for what an editor can act on, and take only apps without errors.
 */
public interface AppSources {
    AppSource read(String name);

    AppSource create(AppDocument app, String yaml);

    /** Compares and sets: see {@link AppSource#requireReplaceable}. */
    AppSource replace(AppDocument app, String yaml, String version);

    static RefusedException conflict(Cause cause) {
        return new RefusedException(new Refusal(Refusal.Kind.CONFLICT, cause, null));
    }

    static RefusedException taken(String name) {
        return conflict(new Cause(
                "AppExists", "There is already an app named " + name + ". Choose another name, or edit that one."));
    }
}

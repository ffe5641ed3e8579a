package dev.podbroker.editor;

import dev.podbroker.appfile.AppDocument;
import dev.podbroker.appfile.Finding;
import dev.podbroker.identity.User;
import java.util.List;

/** What {@code validate} and {@code render} make of an app, with this broker's settings and ConfigMaps. */
public interface Rehearsal {
    /** Those beyond the reader's own. */
    List<Finding> findings(AppDocument app);

    /**
     * The objects of a session with the default options, for an app without errors.
     *
     * @throws RefusedException if there is no such session
     */
    List<Review.Rendered> objects(AppDocument app, User owner);
}

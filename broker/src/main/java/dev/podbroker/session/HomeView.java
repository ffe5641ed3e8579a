package dev.podbroker.session;

import dev.podbroker.catalog.Cause;
import dev.podbroker.crds.HomeStatus;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A session's home, as its owner sees it.
 *
 * @param uid what a request to delete it must name
 */
public record HomeView(
        String uid,
        @Nullable String size,
        @Nullable String reason,
        @Nullable String message) {
    public static final Cause DELETING = new Cause("Deleting", "The files are being deleted.");
    public static final String CANNOT_DELETE = "CannotDelete";

    /** Empty if the session has no home. A wish to delete it shows at once, before the controller has answered. */
    public static Optional<HomeView> of(Session session) {
        HomeStatus home = session.status().home;
        if (home == null || home.uid == null) {
            return Optional.empty();
        }
        boolean doomed =
                home.uid.equals(session.spec().deleteHome) && !session.wanted() && !CANNOT_DELETE.equals(home.reason);
        return Optional.of(
                doomed
                        ? new HomeView(home.uid, home.size, DELETING.reason(), DELETING.message())
                        : new HomeView(home.uid, home.size, home.reason, home.message));
    }

    public boolean deleting() {
        return DELETING.reason().equals(reason);
    }
}

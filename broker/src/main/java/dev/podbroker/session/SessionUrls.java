package dev.podbroker.session;

import dev.podbroker.catalog.App;
import dev.podbroker.settings.Addresses;
import dev.podbroker.settings.Routing;
import org.jspecify.annotations.Nullable;

/** Where an owner opens a session. */
public final class SessionUrls {
    private SessionUrls() {}

    /** Follows the instance if there is one, since it may run an older revision of the app. */
    public static String of(Addresses addresses, SessionKey key, @Nullable App app, @Nullable Instance instance) {
        String base = "/";
        String launchPath = app == null || app.fault().isPresent() ? "" : Launch.launchPathOf(app);
        if (instance != null) {
            base = instance.stamp().serving().basePath();
            launchPath = instance.stamp().serving().launchPath();
        }
        return addresses.sessionOrigin(key.id())
                + (addresses.routing() == Routing.PATH ? "/" + key.app() + "/" : base)
                + launchPath;
    }
}

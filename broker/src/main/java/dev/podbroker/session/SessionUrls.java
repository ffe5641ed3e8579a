package dev.podbroker.session;

import dev.podbroker.catalog.App;
import dev.podbroker.settings.Addresses;
import dev.podbroker.settings.Routing;
import org.jspecify.annotations.Nullable;

/** Where an owner opens a session. */
public final class SessionUrls {
    private SessionUrls() {}

    /** Whether the app brings its own routes, which expect {@code /<app>/} on every host. */
    public static boolean keepsPrefix(App app) {
        return app.spec().bundle != null;
    }

    /** Follows the instance if there is one, since it may run an older revision of the app. */
    public static String of(Addresses addresses, SessionKey key, @Nullable App app, @Nullable Instance instance) {
        boolean prefixed = app != null && keepsPrefix(app);
        String link = app != null && prefixed ? app.spec().launchURL : null;
        // A further host is served only while an instance names it, and leads to the usual session.
        if (link != null && link.matches("https?://[!-~]+") && instance != null && key.name() == null) {
            return link;
        }
        String base = prefixed ? "/" + key.app() + "/" : "/";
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

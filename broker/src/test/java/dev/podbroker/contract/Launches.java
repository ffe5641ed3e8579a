package dev.podbroker.contract;

import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Choices;
import dev.podbroker.catalog.Options;
import dev.podbroker.identity.Keys;
import dev.podbroker.identity.User;
import dev.podbroker.session.Backend;
import dev.podbroker.session.Launch;
import dev.podbroker.session.SessionKey;
import dev.podbroker.settings.Routing;
import java.util.Map;

/** Builds launches as the controller would, for tests that run without one. */
public final class Launches {
    private Launches() {}

    /** The app must be in the back end's store. */
    public static Launch of(Backend backend, String appName, User user, Map<String, String> params) {
        App app = new App(backend.store().apps().get(appName).orElseThrow(), null);
        SessionKey key = new SessionKey(appName, user, null);
        String nonce = Keys.randomHex(16);
        return new Launch(
                key,
                key.id(),
                1,
                app,
                new Options(null, app.spec().defaultTag, params),
                new Choices(null, null, null, params),
                Routing.HOST,
                nonce,
                backend.keys().keys().instanceSecret(key.id(), nonce));
    }
}

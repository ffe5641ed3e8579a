package dev.podbroker.server;

import dev.podbroker.identity.SignIn;
import dev.podbroker.identity.TokenSignIn;
import dev.podbroker.settings.Addresses;
import dev.podbroker.settings.LogFormat;
import dev.podbroker.store.Json;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Says that the broker is ready. A sign-in link never goes through the log, which may be kept or sent elsewhere. */
record Greeting(
        LogFormat format, Addresses addresses, @Nullable SignIn signIn) {
    private static final Logger log = LoggerFactory.getLogger(Greeting.class);

    void say() {
        String link = signIn instanceof TokenSignIn token ? token.link() : null;
        String ready = signIn == null
                ? "Pod Broker's controller is ready."
                : "Pod Broker is ready at " + addresses.launcherOrigin() + "/";
        if (format == LogFormat.TEXT) {
            System.out.println("\n"
                    + (link == null ? ready : "Pod Broker is ready. Open this link to sign in:\n\n  " + link + "\n"));
            return;
        }
        log.info("{}", ready);
        if (link != null) {
            // JSON too, since a container's log holds both streams.
            System.err.println(Json.text(Map.of("message", "Open this link to sign in: " + link + " ")));
        }
    }
}

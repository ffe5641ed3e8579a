package dev.podbroker.selkies.api;

import dev.podbroker.catalog.App;
import dev.podbroker.facade.Facade;
import dev.podbroker.identity.BrokerCookie;
import dev.podbroker.identity.Keys;
import dev.podbroker.settings.Addresses;
import java.time.Duration;

/**
 * The cookie that Selkies' clients expect with a session. Its value is random and opens nothing, since our own sign-in
 * says who is calling.
 */
final class AppCookies {
    private static final Duration LIFETIME = Duration.ofDays(5);

    private final Addresses addresses;

    AppCookies(Addresses addresses) {
        this.addresses = addresses;
    }

    Facade.Reply set(Facade.Reply reply, App app) {
        return with(reply, app, Keys.randomHex(20), LIFETIME);
    }

    Facade.Reply setIfReady(Facade.Reply reply, App app, Sighting seen) {
        return seen.state() == Sighting.State.READY ? set(reply, app) : reply;
    }

    Facade.Reply expire(Facade.Reply reply, App app) {
        return with(reply, app, "", Duration.ZERO);
    }

    private Facade.Reply with(Facade.Reply reply, App app, String value, Duration lifetime) {
        return reply.with(
                "Set-Cookie",
                BrokerCookie.nameForApp(app.name()) + "=" + value + "; Max-Age=" + lifetime.toSeconds() + "; Path=/"
                        + app.name() + "/; HttpOnly; SameSite=Lax" + (addresses.secure() ? "; Secure" : ""));
    }
}

package dev.podbroker.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Local mode as it starts with no settings: one user, a link, and hosts under localhost. */
class TokenRoutingTest {
    private static final String USER = "you@localhost";

    @RegisterExtension
    static final Rig rig = new Rig();

    @Test
    void theLinkEarnsACookieForTheLauncher() throws IOException {
        Message signedIn = rig.get(rig.broker().signInLink());

        assertThat(signedIn.header("Location")).isEqualTo("/");
        assertThat(signedIn.header("Set-Cookie"))
                .startsWith("podbroker-user=")
                .contains("HttpOnly")
                .doesNotContain("Secure", "Domain", token());
        assertThat(apps("Cookie: podbroker-user=planted", signedIn.cookie())).isEqualTo(200);
    }

    @Test
    void nothingElseSignsIn() throws IOException {
        Message refused = rig.get(rig.broker().signInLink() + "0");
        assertThat(refused.status()).isEqualTo(401);
        assertThat(refused.headers("Set-Cookie")).isEmpty();

        assertThat(apps()).isEqualTo(401);
        assertThat(apps("X-Forwarded-Email: " + USER)).isEqualTo(401);
        assertThat(apps("Authorization: Bearer " + token().substring(1))).isEqualTo(401);
        assertThat(apps("Cookie: podbroker-user=" + token())).isEqualTo(401);
    }

    @Test
    void aSessionTakesTheBearerTokenOrItsOwnCookieAndTheAppSeesNeither() throws IOException {
        Scripted session = rig.run("app", USER);
        String launcherCookie = rig.get(rig.broker().signInLink()).cookie();
        assertThat(rig.get(session.url("/"), launcherCookie).status()).isEqualTo(401);
        Message begun = rig.get(session.url("/"), "Accept: text/html");
        String ownCookie = rig.get(
                        rig.get(begun.header("Location"), launcherCookie).header("Location"), begun.cookie())
                .cookie();

        for (String credential : List.of("Authorization: bearer " + token(), ownCookie)) {
            Message seen = session.relay(Rig.request("GET", session.url("/"), credential))
                    .request();
            assertThat(seen.headerLines()).contains(session.owner()).doesNotContain(credential);
        }
        assertThat(apps(ownCookie.replace("podbroker-session", "podbroker-user")))
                .isEqualTo(401);
    }

    private static int apps(String... headers) throws IOException {
        return rig.get(rig.launcher() + "/api/v1/apps", headers).status();
    }

    private static String token() {
        return rig.broker().signInLink().split("=", -1)[1];
    }
}

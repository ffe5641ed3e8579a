package dev.podbroker.identity;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.settings.Addresses;
import io.netty.handler.codec.http.DefaultHttpHeaders;
import java.net.URI;
import java.time.Clock;
import org.junit.jupiter.api.Test;

class TokenSignInTest {
    private final Keys keys = Keys.parse(Keys.generate());

    @Test
    void underHttpsTheCookieIsBoundToItsHostByName() {
        TokenSignIn signIn = signIn("ada@example.com");
        String set = cookieFor(signIn, token(signIn));
        String cookie = set.split(";", -1)[0];

        assertThat(set)
                .startsWith("__Host-podbroker-user=")
                .contains("; Secure", "; Path=/")
                .doesNotContain("Domain");
        assertThat(signIn.cookie().orElseThrow().read(new DefaultHttpHeaders().add("Cookie", cookie)))
                .isPresent();
        assertThat(signIn.cookie()
                        .orElseThrow()
                        .read(new DefaultHttpHeaders().add("Cookie", cookie.replace("__Host-", ""))))
                .isEmpty();
    }

    @Test
    void theLinkAndCookieOutliveARestartButNotAChangeOfUser() {
        String token = token(signIn("ada@example.com"));
        String cookie = cookieFor(signIn("ada@example.com"), token).split(";", -1)[0];

        assertThat(signIn("bob@example.com").exchange(token)).isEmpty();
        assertThat(signIn("bob@example.com")
                        .cookie()
                        .orElseThrow()
                        .read(new DefaultHttpHeaders().add("Cookie", cookie)))
                .isEmpty();
    }

    private TokenSignIn signIn(String user) {
        return new TokenSignIn(
                User.of(user),
                () -> keys,
                new Passes(() -> keys, Clock.systemUTC()),
                new Addresses(URI.create("https://apps.example.com"), null));
    }

    private static String token(TokenSignIn signIn) {
        return signIn.link().split("=", -1)[1];
    }

    private static String cookieFor(TokenSignIn signIn, String token) {
        return signIn.cookie()
                .orElseThrow()
                .begin(Account.empty(signIn.exchange(token).orElseThrow()));
    }
}

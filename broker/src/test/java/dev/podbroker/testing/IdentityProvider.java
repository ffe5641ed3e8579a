package dev.podbroker.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.microsoft.playwright.Page;
import dev.podbroker.store.Json;
import java.net.InetAddress;
import java.net.URLEncoder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import no.nav.security.mock.oauth2.MockOAuth2Server;
import no.nav.security.mock.oauth2.OAuth2Config;
import no.nav.security.mock.oauth2.http.OAuth2HttpRequest;
import no.nav.security.mock.oauth2.http.OAuth2HttpResponse;
import no.nav.security.mock.oauth2.http.Route;
import okhttp3.Headers;

/** An OpenID Connect provider on loopback, whose sign-in form takes any subject and claims. */
public final class IdentityProvider implements AutoCloseable {
    public static final String CLIENT = "pod-broker";
    private static final String REALM = "default";

    private final MockOAuth2Server server = new MockOAuth2Server(new OAuth2Config(true), new UserInfo());
    private volatile OAuth2HttpResponse userInfo;

    public IdentityProvider() {
        this(0);
    }

    public IdentityProvider(int port) {
        server.start(InetAddress.getLoopbackAddress(), port);
        // Its first answers are slow, and the broker's patience is short.
        new Client(port()).get("/" + REALM + "/.well-known/openid-configuration");
        new Client(port()).get("/" + REALM + "/jwks");
    }

    public static List<String> settings(int port) {
        return List.of(
                "--broker.oidc.issuer=http://localhost:" + port + "/" + REALM,
                "--broker.oidc.client-id=" + CLIENT,
                "--broker.oidc.client-secret=the client's secret");
    }

    public int port() {
        return server.baseUrl().port();
    }

    /** The claims of a verified address, and more as names and values. A null value removes a claim. */
    public static Map<String, Object> claims(String address, Object... more) {
        Map<String, Object> claims = new HashMap<>(Map.of("email", address, "email_verified", true));
        for (int i = 0; i < more.length; i += 2) {
            claims.put((String) more[i], more[i + 1]);
        }
        claims.values().removeIf(Objects::isNull);
        return claims;
    }

    /** Has the userinfo endpoint give this answer, or with a null body the claims of the token. */
    public void answerUserInfo(int status, Map<String, Object> body) {
        userInfo = body == null
                ? null
                : new OAuth2HttpResponse(Headers.of("Content-Type", "application/json"), status, Json.text(body), null);
    }

    public String token(String subject, Map<String, Object> claims) {
        return token(REALM, subject, CLIENT, claims, 300);
    }

    public String token(String realm, String subject, String audience, Map<String, Object> claims, long seconds) {
        return server.issueToken(realm, subject, audience, claims, seconds).serialize();
    }

    /** Posts the form at the address that the broker redirected to, and returns where the provider sends the browser. */
    public String submit(String authorization, String subject, Map<String, Object> claims) {
        String form = "username=" + URLEncoder.encode(subject, UTF_8) + "&claims="
                + URLEncoder.encode(Json.text(claims), UTF_8);
        return new Client(port())
                .at(authorization)
                .with("Content-Type", "application/x-www-form-urlencoded")
                .send("POST", authorization.substring(authorization.indexOf("/" + REALM)), form)
                .header("Location");
    }

    /** Fills in the form that the page has been sent to. */
    public static void submit(Page page, String subject, Map<String, Object> claims) {
        page.locator("[name=username]").fill(subject);
        page.locator("[name=claims]").fill(Json.text(claims));
        page.locator("[type=submit]").click();
    }

    @Override
    public void close() {
        server.shutdown();
    }

    private final class UserInfo implements Route {
        @Override
        public boolean match(OAuth2HttpRequest request) {
            return userInfo != null && request.getUrl().encodedPath().endsWith("/userinfo");
        }

        @Override
        public OAuth2HttpResponse invoke(OAuth2HttpRequest request) {
            return userInfo;
        }
    }
}

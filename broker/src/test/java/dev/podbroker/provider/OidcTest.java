package dev.podbroker.provider;

import static dev.podbroker.testing.IdentityProvider.claims;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.identity.SignIn;
import dev.podbroker.identity.User;
import dev.podbroker.identity.UserRecords;
import dev.podbroker.testing.AuditLog;
import dev.podbroker.testing.Client;
import dev.podbroker.testing.Client.Reply;
import dev.podbroker.testing.IdentityProvider;
import java.io.IOException;
import java.net.URLEncoder;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.web.util.UriComponentsBuilder;

/** Sign-in at a provider, and its bearer tokens, over real sockets. */
class OidcTest extends OidcFixture {
    @Test
    void aNavigationGoesToTheProviderWithPkceAndComesBackToWhereItBegan() throws IOException {
        Reply asked = nobody.with("Accept", "text/html").get("/_broker/account?a=b%20c&d");
        Reply begun = nobody.visit(asked.header("Location"));
        Map<String, String> query = UriComponentsBuilder.fromUriString(begun.header("Location"))
                .build()
                .getQueryParams()
                .toSingleValueMap();
        String callback = provider.submit(begun.header("Location"), ada, claims(ada.toUpperCase(Locale.ROOT)));
        Reply back = withCookie(begun).visit(callback);

        assertThat(query)
                .containsEntry("response_type", "code")
                .containsEntry("code_challenge_method", "S256")
                .containsKeys("code_challenge", "nonce", "state");
        assertThat(back.header("Location")).isEqualTo("/_broker/account?a=b%20c&d");
        assertThat(withCookie(back).get("/api/v1/me").field("user")).isEqualTo(ada);
        assertThat(AuditLog.of(broker)
                        .await("sign-in", "user", ada)
                        .path("client")
                        .asString())
                .isEqualTo("127.0.0.1");
        assertThat(AuditLog.of(broker).text()).doesNotContain(query.get("state"), back.cookie());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"https://other.example/", "//other.example", "/\\other.example", "/\t/other.example", "x", ""})
    void theReturnAddressIsOnlyEverOneOfOurs(String next) {
        Reply begun = nobody.get(SignIn.PATH + "?next=" + URLEncoder.encode(next, UTF_8));

        Reply back = withCookie(begun).visit(provider.submit(begun.header("Location"), ada, claims(ada)));

        assertThat(back.header("Location")).isEqualTo("/");
    }

    @Test
    void anAnswerIsGoodOnlyInTheBrowserAndForTheAttemptThatAskedForIt() {
        Reply first = nobody.get(SignIn.PATH);
        Client browser = withCookie(first);
        Reply second = browser.get(SignIn.PATH);
        String firstAnswer = provider.submit(first.header("Location"), ada, claims(ada));
        String secondAnswer = provider.submit(second.header("Location"), ada, claims(ada));
        String mixed = secondAnswer.replaceFirst("code=[^&]*", firstAnswer.replaceFirst(".*(code=[^&]*).*", "$1"));

        assertThat(nobody.visit(firstAnswer).refusal()).isEqualTo("401 StaleSignIn");
        assertThat(withCookie(nobody.get(SignIn.PATH)).visit(firstAnswer).refusal())
                .isEqualTo("401 StaleSignIn");
        assertThat(browser.visit(mixed).refusal()).isEqualTo("401 SignInFailed");
        assertThat(browser.visit(secondAnswer.replace("code=", "error=")).refusal())
                .isEqualTo("401 SignInFailed");
        assertThat(browser.visit(secondAnswer).status()).isEqualTo(302);
    }

    @Test
    void anAllowedButUnverifiedAddressIsRefused() {
        for (Object verified : Arrays.asList(false, "false", null)) {
            Map<String, Object> claims = claims(ada, "email_verified", verified);
            Reply back = signIn(ada, claims);

            assertThat(back.refusal()).isEqualTo("403 UnverifiedAddress");
            assertThat(back.header("Set-Cookie")).isNull();
            assertThat(bearing(provider.token(ada, claims)).get("/api/v1/me").refusal())
                    .isEqualTo("403 UnverifiedAddress");
        }
        assertThat(signIn(ada, claims(ada, "email_verified", "true")).status()).isEqualTo(302);
    }

    @Test
    void userInfoCannotVerifyAnAddressOtherThanItsOwn() {
        provider.answerUserInfo(200, claims("other@example.com", "sub", ada));

        assertThat(signIn(ada, claims(ada, "email_verified", null)).refusal()).isEqualTo("403 UnverifiedAddress");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a@example.org",
                "a@sub.example.com",
                "a@example.com.evil.example",
                "a@x@example.com",
                "example.com"
            })
    void anAddressOutsideTheAllowedDomainsIsRefusedAndNotRecorded(String address) {
        assertThat(signIn("outsider", claims(address)).refusal()).isEqualTo("403 DomainNotAllowed");
        assertThat(bearing(provider.token("outsider", claims(address)))
                        .get("/api/v1/me")
                        .refusal())
                .isEqualTo("403 DomainNotAllowed");
        assertThat(broker.bean(UserRecords.class).all()).doesNotContain(User.of(address));
    }

    @Test
    void groupsComeAsAnArrayAsOneStringOrOnlyFromUserInfo() {
        assertThat(groupsAfter(signIn(ada, claims(ada, "groups", List.of("ml", "science")))))
                .containsExactly("ml", "science");
        assertThat(groupsAfter(signIn(ada, claims(ada, "groups", "cn=ml,platform"))))
                .containsExactly("cn=ml,platform");
        assertThat(groupsAfter(signIn(ada, claims(ada)))).isEmpty();

        provider.answerUserInfo(200, Map.of("sub", ada, "groups", List.of("from-userinfo")));
        assertThat(groupsAfter(signIn(ada, claims(ada)))).containsExactly("from-userinfo");
    }

    @Test
    void userInfoThatFailsOrIsAnothersTakesNoGroupsAway() {
        Reply before = signIn(ada, claims(ada, "groups", List.of("ml")));

        provider.answerUserInfo(500, Map.of());
        assertThat(signIn(ada, claims(ada)).refusal()).isEqualTo("503 ProviderUnavailable");
        provider.answerUserInfo(200, Map.of("sub", "another", "groups", List.of("platform")));
        assertThat(signIn(ada, claims(ada)).refusal()).isEqualTo("401 SignInFailed");

        assertThat(groupsAfter(before)).containsExactly("ml");
    }

    @Test
    void signedOutFetchesGet401AndNoCookie() {
        for (int i = 0; i < 200; i++) {
            Reply reply = nobody.with("Sec-Fetch-Mode", "cors")
                    .with("Accept", "text/html")
                    .get("/api/v1/apps?" + i);

            assertThat(reply.status()).isEqualTo(401);
            assertThat(reply.header("Set-Cookie")).isNull();
        }
    }

    @Test
    void aUserIn500GroupsHasASmallCookie() {
        List<String> groups = IntStream.range(0, 500)
                .mapToObj(i -> "a-group-with-a-long-name-" + i)
                .toList();

        Reply back = signIn(ada, claims(ada, "groups", groups));

        assertThat(back.header("Set-Cookie")).hasSizeLessThan(300);
        assertThat(groupsAfter(back)).hasSameElementsAs(groups);
    }

    @Test
    void aBearerTokenNeedsOurIssuerAudienceKeyAndTime() {
        String good = provider.token(ada, claims(ada));
        String[] parts = good.split("\\.", -1);
        String others = provider.token("x", claims("admin@example.com")).split("\\.", -1)[1];
        String unsigned = Base64.getUrlEncoder().withoutPadding().encodeToString("{\"alg\":\"none\"}".getBytes(UTF_8));

        assertThat(bearing(good).get("/api/v1/me").field("user")).isEqualTo(ada);
        for (String bad : List.of(
                provider.token("default", ada, "another-client", claims(ada), 300),
                provider.token("default", ada, IdentityProvider.CLIENT, claims(ada), -120),
                provider.token(ada, claims(ada, "iss", "https://other.example")),
                provider.token("another-realm", ada, IdentityProvider.CLIENT, claims(ada), 300),
                parts[0] + "." + others + "." + parts[2],
                unsigned + "." + parts[1] + ".",
                "a.b.c",
                "opaque")) {
            Reply refused = bearing(bad).get("/api/v1/me");

            assertThat(refused.refusal()).as(refused.body()).isEqualTo("401 InvalidToken");
            assertThat(refused.header("WWW-Authenticate")).isEqualTo("Bearer");
        }
    }

    @Test
    void anAppsOwnBearerTokenDoesNotSpoilOurCookie() {
        Client browser = withCookie(signIn(ada, claims(ada)));

        assertThat(browser.with("Authorization", "Bearer the-apps-own")
                        .get("/api/v1/me")
                        .field("user"))
                .isEqualTo(ada);
    }

    @Test
    void groupsThatAreTooManyToSendAreNotTakenForNone() {
        signIn(ada, claims(ada, "groups", "ml"));

        assertThat(groupsAfter(signIn(ada, claims(ada, "_claim_names", Map.of("groups", "src1")))))
                .containsExactly("ml");
    }
}

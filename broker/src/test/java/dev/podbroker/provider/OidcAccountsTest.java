package dev.podbroker.provider;

import static dev.podbroker.testing.IdentityProvider.claims;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.identity.SignIn;
import dev.podbroker.identity.User;
import dev.podbroker.identity.UserRecords;
import dev.podbroker.store.Json;
import dev.podbroker.testing.AuditLog;
import dev.podbroker.testing.Client;
import dev.podbroker.testing.Client.Reply;
import dev.podbroker.testing.IdentityProvider;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** How a provider's accounts are held against users' records. */
class OidcAccountsTest extends OidcFixture {
    @Test
    void theNewerWordOnGroupsCountsAndATokenWithoutThemTakesTheRecords() {
        long earlier = Instant.now().minusSeconds(60).getEpochSecond();
        String older = provider.token(ada, claims(ada, "groups", List.of("platform"), "iat", earlier));
        assertThat(bearing(older).get("/api/v1/me").field("admin")).isEqualTo("true");

        signIn(ada, claims(ada, "groups", List.of("ml")));

        assertThat(groupsOf(bearing(older))).containsExactly("ml");
        assertThat(groupsOf(bearing(provider.token(ada, claims(ada))))).containsExactly("ml");
    }

    @Test
    void aReissuedAddressInheritsNothingUntilAnAdminRelinksIt() {
        Client before = withCookie(signIn("first holder", claims(ada)));
        Client token = bearing(
                before.send("POST", "/api/v1/tokens", "{\"name\": \"ci\"}").field("token"));
        Client admin = withCookie(signIn("admin", claims("admin@example.com", "groups", "platform")));

        assertThat(signIn("second holder", claims(ada, "groups", "ml")).refusal())
                .isEqualTo("403 AccountMismatch");
        assertThat(bearing(provider.token("second holder", claims(ada)))
                        .get("/api/v1/me")
                        .refusal())
                .isEqualTo("403 AccountMismatch");
        assertThat(groupsOf(token)).isEmpty();

        admin.send("POST", "/api/v1/admin/users/" + ada + "/relink", null);

        assertThat(withCookie(signIn("second holder", claims(ada)))
                        .get("/api/v1/me")
                        .field("id"))
                .isEqualTo(User.of(ada).id());
        assertThat(before.get("/api/v1/me").refusal()).isEqualTo("401 SignedOut");
        assertThat(token.get("/api/v1/me").refusal()).isEqualTo("401 InvalidToken");
        assertThat(signIn("first holder", claims(ada)).refusal()).isEqualTo("403 AccountMismatch");
    }

    @Test
    void afterAnAdminsSignOutTheProvidersOldWordNeitherSignsInNorBinds() {
        long earlier = Instant.now().minusSeconds(60).getEpochSecond();
        Client jwt = bearing(provider.token(ada, claims(ada, "iat", earlier)));
        Client admin = withCookie(signIn("admin", claims("admin@example.com", "groups", "platform")));
        assertThat(jwt.get("/api/v1/me").status()).isEqualTo(200);

        admin.send("POST", "/api/v1/admin/users/" + ada + "/relink", null);

        assertThat(jwt.get("/api/v1/me").refusal()).isEqualTo("401 Revoked");
        Reply again = signIn(ada, claims(ada, "auth_time", earlier));
        assertThat(again.header("Location")).contains("prompt=login");
        assertThat(withCookie(again)
                        .visit(provider.submit(again.header("Location"), ada, claims(ada, "auth_time", earlier)))
                        .refusal())
                .isEqualTo("401 Revoked");
        assertThat(broker.bean(UserRecords.class).account(User.of(ada)).subject())
                .isNull();
        assertThat(signIn(ada, claims(ada, "auth_time", Instant.now().getEpochSecond()))
                        .header("Location"))
                .isEqualTo("/");
    }

    @Test
    void aRenameGivesNoFilesToAnotherAccount() {
        signIn(ada, claims(ada));
        signIn("a colleague", claims("other." + ada));
        Client admin = withCookie(signIn("admin", claims("admin@example.com", "groups", "platform")));

        assertThat(admin.send("POST", "/api/v1/admin/users/" + ada + "/rename", Json.text(Map.of("to", "other." + ada)))
                        .refusal())
                .isEqualTo("409 AddressInUse");
        AuditLog.of(broker).await("admin", "target", ada, "outcome", "failed");
    }

    @Test
    void aSuspendedAccountStaysSoUnderANewAddress() {
        signIn(ada, claims(ada));
        broker.bean(UserRecords.class).edit(User.of(ada), (account, spec) -> spec.suspended = true);

        assertThat(signIn(ada, claims("new." + ada)).refusal()).isEqualTo("403 Suspended");
    }

    @Test
    void signingOutEndsEveryCookieAndLeadsOnToTheProvider() {
        Client laptop = withCookie(signIn(ada, claims(ada)));
        Client phone = withCookie(signIn(ada, claims(ada)));
        assertThat(laptop.with("Origin", "http://other.example")
                        .send("POST", SignIn.SIGN_OUT_PATH, null)
                        .refusal())
                .isEqualTo("403 ForeignOrigin");
        assertThat(laptop.get(SignIn.SIGN_OUT_PATH).status()).isEqualTo(405);

        Reply out = laptop.send("POST", SignIn.SIGN_OUT_PATH, null);

        assertThat(out.header("Set-Cookie")).contains("podbroker-user=;", "Max-Age=0");
        assertThat(out.header("Refresh")).contains("/endsession?client_id=" + IdentityProvider.CLIENT);
        assertThat(laptop.get("/api/v1/me").refusal()).isEqualTo("401 SignedOut");
        assertThat(phone.get("/api/v1/me").refusal()).isEqualTo("401 SignedOut");
        assertThat(withCookie(signIn(ada, claims(ada))).get("/api/v1/me").status())
                .isEqualTo(200);
    }

    @Test
    void validCookiesOfTwoUsersAreNeithers() {
        String own = signIn(ada, claims(ada)).cookie();
        String planted = signIn("eve", claims("eve@example.com")).cookie();

        assertThat(nobody.with("Cookie", planted + "; " + own).get("/api/v1/me").refusal())
                .isEqualTo("403 ConflictingCookies");
    }
}

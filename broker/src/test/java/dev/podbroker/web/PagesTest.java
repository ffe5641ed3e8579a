package dev.podbroker.web;

import static dev.podbroker.web.Problems.assertProblem;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import dev.podbroker.gateway.HandOff;
import dev.podbroker.identity.TokenSignIn;
import dev.podbroker.identity.User;
import dev.podbroker.identity.UserRecords;
import dev.podbroker.testing.Client;
import dev.podbroker.testing.Client.Reply;
import dev.podbroker.testing.LocalBroker;
import java.io.IOException;
import java.nio.file.Path;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PagesTest {
    private static LocalBroker broker;

    private final Client user =
            broker.client().as(UUID.randomUUID() + "@example.com").with("Accept", "text/html");
    private final Client admin = user.as("root@example.com");

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        broker = new LocalBroker(folder, "--broker.auth=header", "--broker.admin=root@example.com");
        broker.putApp("studio", SampleApps.WITH_OPTIONS);
        broker.putApp("invalid", SampleApps.INVALID);
    }

    @AfterAll
    static void stop() {
        broker.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"/", "/_broker/admin", "/_broker/launch/studio", "/_broker/options/studio", "/nothing"})
    void everyPageIsLockedDownAndSetsNoCookie(String path) {
        Reply reply = admin.get(path);

        assertThat(reply.header("Content-Type")).startsWith("text/html");
        assertThat(reply.header("Content-Security-Policy"))
                .contains("default-src 'none'", "script-src 'self';", "frame-ancestors 'none'")
                .doesNotContain("unsafe");
        assertThat(reply.header("X-Content-Type-Options")).isEqualTo("nosniff");
        assertThat(reply.header("Referrer-Policy")).isEqualTo("same-origin");
        assertThat(reply.header("Cache-Control")).isEqualTo("no-store");
        assertThat(reply.header("Set-Cookie")).isNull();
    }

    @ParameterizedTest
    @ValueSource(strings = {"/", "/api/v1/apps", "/_broker/board", "/_broker/admin", "/_broker/vouch", "/studio/"})
    void whoeverIsNotSignedInIsToldHowToBe(String path) {
        Reply document = assertProblem(broker.client().get(path), 401, "SignedOut");
        Reply page = broker.client().with("Accept", "text/html").get(path);

        assertThat(document.field("detail")).contains("X-Forwarded-Email");
        assertThat(page.status()).isEqualTo(401);
        assertThat(page.body()).contains("You are not signed in", "X-Forwarded-Email");
        assertThat(page.header("Set-Cookie")).isNull();
    }

    @Test
    void assetsNeedNoSignInAndAreCachedOnlyUnderTheirOwnVersion() {
        Matcher link = Pattern.compile("/_broker/assets/\\w+/broker.css")
                .matcher(user.get("/").body());
        assertThat(link.find()).isTrue();

        Reply current = broker.client().get(link.group());
        Reply another = broker.client().get("/_broker/assets/0123456789/broker.css");

        assertThat(current.header("Content-Type")).startsWith("text/css");
        assertThat(current.header("Cache-Control")).contains("immutable");
        assertThat(another.body()).isEqualTo(current.body());
        assertThat(another.header("Cache-Control")).isEqualTo("no-store");
        assertProblem(broker.client().get("/_broker/assets/0123456789/nothing.js"), 404, "NotFound");
    }

    @Test
    void lookingAtPagesStartsNothing() {
        assertThat(user.get("/_broker/launch/studio").body()).contains("data-phase=\"Stopped\"");

        assertThat(user.get("/api/v1/sessions").json().path("items")).isEmpty();
    }

    @Test
    void onlyAdminsHearOfFaultyApps() {
        assertThat(user.get("/").body()).doesNotContain("/_broker/admin", "hidden by");
        assertThat(user.get("/_broker/admin").status()).isEqualTo(403);
        assertThat(admin.get("/").body()).contains("/_broker/admin", "1 app is hidden by a fault.");
        assertThat(admin.get("/_broker/admin").body()).contains("needs attention");
        assertThat(admin.get("/_broker/admin/apps").body()).contains("InvalidApp", "spec.defaultTier");
    }

    @Test
    void theAdminSeesEveryonesSessionsWithTheirNamesAsText() {
        user.as("<i>eve</i>@example.com").send("PUT", "/api/v1/sessions/studio?name=%3Cb%3Ebold", null);

        assertThat(admin.get("/_broker/admin").body())
                .contains("&lt;i&gt;eve&lt;/i&gt;@example.com", "&lt;b&gt;bold")
                .doesNotContain("<i>", "<b>");
    }

    @Test
    void theOptionsFormHasOnlyWhatIsWritable() throws IOException {
        broker.putApp("locked", SampleApps.WITH_OPTIONS + "enableUserConfigAuth: true\nuserWritableParams: [theme]");
        broker.putApp("imageless", SampleApps.STUCK + "userParams: [{name: theme, type: string}]");

        assertThat(user.get("/_broker/options/studio").body())
                .contains("0.5 CPU", "2 GiB memory", "0.40 / hour", "imageTag", "params.scale")
                .doesNotContain("GPU");
        assertThat(user.with("X-Forwarded-Groups", "hidden-group")
                        .get("/_broker/options/studio")
                        .body())
                .contains("1 GPU");
        assertThat(user.get("/_broker/options/locked").body())
                .contains("params.theme")
                .doesNotContain("nodeTier", "imageTag", "params.scale");
        assertThat(user.get("/_broker/options/imageless").body())
                .contains("params.theme")
                .doesNotContain("imageTag");
    }

    @Test
    void vouchesForTheOwnerOnlyAndSavesTheirGroups() {
        Client ada = user.as("ada@example.com").with("X-Forwarded-Groups", "science");
        String id = ada.get("/api/v1/sessions/studio").field("id");
        String vouch = HandOff.VOUCH_PATH + "?session=" + id + "&nonce=" + "0".repeat(32) + "&next=/";

        Reply reply = ada.get(vouch);

        assertThat(reply.status()).isEqualTo(302);
        assertThat(reply.header("Location")).startsWith("http://" + id + ".localhost:");
        assertThat(broker.bean(UserRecords.class)
                        .account(User.of("ada@example.com"))
                        .groups())
                .containsExactly("science");
        assertThat(user.get(vouch).status()).isEqualTo(403);
        assertThat(ada.get(HandOff.VOUCH_PATH).status()).isEqualTo(403);
    }

    @Test
    void thereIsNoSignInLinkBehindAProxy() {
        assertThat(user.get(TokenSignIn.PATH + "?token=any").status()).isEqualTo(404);
    }
}

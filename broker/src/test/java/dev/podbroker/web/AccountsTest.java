package dev.podbroker.web;

import static dev.podbroker.web.Problems.assertProblem;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.podbroker.identity.PersonalTokens;
import dev.podbroker.identity.User;
import dev.podbroker.identity.UserRecords;
import dev.podbroker.store.Digests;
import dev.podbroker.store.Json;
import dev.podbroker.testing.AuditLog;
import dev.podbroker.testing.Client;
import dev.podbroker.testing.Client.Reply;
import dev.podbroker.testing.LocalBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Personal tokens, and what admins do to users. */
class AccountsTest {
    private static final String TOKENS = "/api/v1/tokens";
    private static final String USERS = "/api/v1/admin/users";

    private static LocalBroker broker;
    private static Client admin;
    private static int users;

    private final String address = "ada" + ++users + "@example.com";
    private final Client ada = broker.client().as(address);

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        broker = new LocalBroker(folder, "--broker.auth=header", "--broker.admin-group=platform");
        broker.putApp("diary", "container: {command: [sh, -c, 'echo $BROKER_USER >> visitors; exec sleep 600']}");
        admin = broker.client().as("admin@example.com", "platform");
    }

    @AfterAll
    static void stop() {
        broker.close();
    }

    @Test
    void aTokenIsShownOnceStoredHashedAndNeverLogged() throws IOException {
        Reply made = ada.send("POST", TOKENS, "{\"name\": \"laptop\", \"lifetime\": \"7d\"}");
        String token = made.field("token");
        String secret = token.substring(token.lastIndexOf('.') + 1);

        assertThat(bearing(token).get("/api/v1/me").field("user")).isEqualTo(address);
        assertThat(ada.get(TOKENS).body())
                .contains("laptop", made.field("expiresAt"))
                .doesNotContain(secret);
        assertThat(Duration.between(Instant.now(), Instant.parse(made.field("expiresAt")))
                        .toHours())
                .isEqualTo(7 * 24 - 1);
        assertThat(Json.text(broker.bean(UserRecords.class).stored(User.of(address))))
                .contains(Digests.sha256(token))
                .doesNotContain(secret);
        ada.send("DELETE", TOKENS + "/laptop", null);
        AuditLog.of(broker).await("token-made", "user", address, "name", "laptop");
        AuditLog.of(broker).await("token-revoked", "user", address, "name", "laptop");
        assertThat(AuditLog.of(broker).text()).doesNotContain(secret);
    }

    @Test
    void aTokenThatIsChangedOrMadeUpIsNobodyEvenBesideAProxysWord() {
        String token = ada.send("POST", TOKENS, "{\"name\": \"ci\"}").field("token");
        String asAdmin = token.replaceFirst(
                "_[^.]*",
                "_" + Base64.getUrlEncoder().withoutPadding().encodeToString("admin@example.com".getBytes(UTF_8)));

        for (String bad : List.of(token + "0", asAdmin, "pbt_", "pbt_..", "pbt_YQ.99999999999999999.x", "pbt_*.1.x")) {
            assertProblem(ada.with("Authorization", "Bearer " + bad).get("/api/v1/me"), 401, "InvalidToken");
        }
    }

    @Test
    void mintingHasItsLimitsAndNamesThem() {
        String token = ada.send("POST", TOKENS, "{\"name\": \"0\"}").field("token");

        assertProblem(bearing(token).send("POST", TOKENS, "{\"name\": \"child\"}"), 403, "TokenCannotMint");
        assertProblem(ada.send("POST", TOKENS, "{\"name\": \"0\"}"), 409, "TokenNameTaken");
        assertProblem(ada.send("POST", TOKENS, "{\"name\": \"a/b\"}"), 400, "InvalidField");
        assertProblem(ada.send("POST", TOKENS, null), 400, "InvalidField");
        assertProblem(ada.send("POST", TOKENS, "{\"name\": \"x\", \"lifetime\": \"91d\"}"), 400, "InvalidField");
        assertProblem(ada.send("POST", TOKENS, "{\"name\": "), 400, "MalformedBody");
        assertProblem(ada.send("POST", TOKENS, " ".repeat(70_000)), 413, "BodyTooLarge");
        assertProblem(ada.send("DELETE", TOKENS + "/none", null), 404, "TokenNotFound");
        for (int i = 1; i < PersonalTokens.MOST_PER_USER; i++) {
            assertThat(ada.send("POST", TOKENS, "{\"name\": " + i + "}").status())
                    .isEqualTo(200);
        }
        assertProblem(ada.send("POST", TOKENS, "{\"name\": \"one more\"}"), 409, "TooManyTokens");
    }

    @Test
    void onlyAnAdminListsOrActsOnUsers() {
        for (String action : List.of("suspend", "resume", "sign-out", "relink", "rename", "reset")) {
            assertProblem(
                    ada.send("POST", USERS + "/bob@example.com/" + action, "{\"to\": \"x@example.com\"}"),
                    403,
                    "NotAdmin");
        }
        assertProblem(ada.get(USERS), 403, "NotAdmin");
        assertProblem(ada.get("/_broker/admin/users"), 403, "NotAdmin");
        AuditLog.of(broker).await("refusal", "user", address, "reason", "NotAdmin");

        ada.send("POST", TOKENS, "{\"name\": \"ci\"}");
        assertThat(admin.get(USERS + "?q=" + address.toUpperCase(Locale.ROOT))
                        .json()
                        .at("/items/0/tokens")
                        .asInt())
                .isOne();
        assertThat(act("sign-out", null).field("tokens")).isEqualTo("0");
    }

    @Test
    void anAdminCannotLockThemselvesOutOrTakeAnothersFiles() {
        visit(ada, "");

        assertProblem(admin.send("POST", USERS + "/admin@example.com/suspend", null), 403, "NotOnYourself");
        assertProblem(act("rename", "admin@example.com"), 400, "InvalidField");
        assertProblem(admin.send("POST", USERS + "/misspelt@example.com/reset", null), 404, "UserNotFound");
    }

    @Test
    void aRenamedUserFindsTheirFilesAndTheOldAddressBeginsWithNothing() {
        String renamed = "new." + address;
        Client after = broker.client().as(renamed);
        Path usual = visit(ada, "");
        Path named = visit(ada, "?name=thesis");
        Client token = bearing(ada.send("POST", TOKENS, "{\"name\": \"ci\"}").field("token"));

        Client host = broker.client().as("host." + address);
        visit(host, "");
        host.send("POST", "/api/v1/sessions/diary/shares", Json.text(Map.of("user", address)));
        assertThat(ada.get("/api/v1/shared").json().path("items")).hasSize(1);

        assertThat(act("rename", renamed).status()).isEqualTo(200);

        assertThat(ada.get("/api/v1/shared").json().path("items")).isEmpty();
        assertThat(after.get("/api/v1/sessions").json().path("items")).hasSize(2);
        assertThat(visit(after, "")).isEqualTo(usual).content().isEqualTo(address + "\n" + renamed + "\n");
        assertThat(visit(after, "?name=thesis")).isEqualTo(named);
        assertThat(ada.get("/api/v1/sessions").json().path("items")).isEmpty();
        assertThat(visit(ada, "")).isNotEqualTo(usual).content().isEqualTo(address + "\n");
        assertThat(ada.visit(after.session("diary").field("url")).refusal()).isEqualTo("403 NotYourSession");
        assertProblem(token.get("/api/v1/me"), 401, "InvalidToken");
        assertProblem(act("rename", renamed), 409, "AlreadyMoved");
    }

    @Test
    void aRenameHidesNoHomeUnlessTheNewAddressIsResetFirst() {
        String renamed = "new." + address;
        Client after = broker.client().as(renamed);
        Path old = visit(ada, "");
        Path early = visit(after, "");

        assertProblem(act("rename", renamed), 409, "AddressInUse");
        assertThat(ada.get("/api/v1/me").status()).isEqualTo(200);

        assertThat(admin.send("POST", USERS + "/" + renamed + "/reset", null).status())
                .isEqualTo(200);
        assertThat(act("rename", renamed).status()).isEqualTo(200);
        assertThat(visit(after, "")).isEqualTo(old);
        assertThat(early).exists();
    }

    @Test
    void aRenameThatWasCutShortKeepsTheUserOutAndIsFinishedByAskingAgain() {
        String renamed = "new." + address;
        Path old = visit(ada, "");
        broker.bean(UserRecords.class).edit(User.of(address), (account, spec) -> spec.movingTo = renamed);
        broker.bean(UserRecords.class).edit(User.of(renamed), (account, spec) -> {
            spec.id = User.of(address).id();
            spec.formerly = List.of(address);
        });

        assertProblem(ada.get("/api/v1/me"), 403, "Moving");
        assertProblem(act("reset", null), 409, "MoveUnfinished");

        assertThat(act("rename", renamed).status()).isEqualTo(200);
        assertThat(visit(broker.client().as(renamed), "")).isEqualTo(old);
    }

    @Test
    void aRecordThatCannotBeReadLetsItsUserInNoLonger() {
        broker.bean(UserRecords.class).edit(User.of(address), (account, spec) -> spec.signedOutAt = "yesterday");

        assertThat(assertProblem(ada.get("/api/v1/me"), 503, "InvalidUserRecord")
                        .field("detail"))
                .contains("spec.signedOutAt");
    }

    private Reply act(String action, String to) {
        return admin.send(
                "POST", USERS + "/" + address + "/" + action, to == null ? null : Json.text(Map.of("to", to)));
    }

    /** Launches the app, and returns the file in the home to which it has added its user. */
    private static Path visit(Client user, String query) {
        Reply launched = user.send("PUT", "/api/v1/sessions/diary" + query, null);
        assertThat(launched.status()).as("%s", launched).isEqualTo(200);
        Path file = broker.data().resolve("homes").resolve(launched.field("id")).resolve("visitors");
        await().atMost(Duration.ofMinutes(1))
                .ignoreExceptions()
                .until(() -> Files.readAllLines(file).contains(user.headers().get("X-Forwarded-Email")));
        return file;
    }

    private static Client bearing(String token) {
        return broker.client().with("Authorization", "Bearer " + token);
    }
}

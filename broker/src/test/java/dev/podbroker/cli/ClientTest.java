package dev.podbroker.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.podbroker.store.Json;
import dev.podbroker.testing.HomeApp;
import dev.podbroker.testing.LocalBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** The client commands against a whole broker. */
class ClientTest {
    private static LocalBroker broker;
    private static String token;
    private static Person ada;

    @TempDir
    Path home;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        broker = new LocalBroker(folder);
        broker.putApp("notes", HomeApp.spec() + """
                displayName: "Notes \\e]0;retitled\\a"
                nodeTiers: [{name: small}, {name: large}]
                userParams: [{name: theme, default: dark, regexp: "dark|light"}]
                """);
        broker.putApp("stuck", "container: {command: [sh, -c, 'echo one; echo two; exec sleep 600']}");
        broker.putApp("talker", """
                container: {command: [sh, -c, 'echo before; until test -e go; do sleep 0.1; done; echo after; exit 1']}
                """);
        broker.putApp("crashing", """
                container: {command: [sh, -c, 'printf "\\033[31mno licence\\033[0m \\033[2J\\n"; exit 3']}
                """);
        broker.putApp("absent", "container: {command: [no-such-program]}");
        token = broker.signInLink().replaceFirst(".*token=", "");
        ada = new Person(folder.resolve("ada"));
        ada.pipes(broker.signInLink(), "login").orFail();
    }

    @AfterAll
    static void stop() {
        broker.close();
    }

    @Test
    void aLoginIsKeptPrivateUntilLogout() throws IOException {
        Person bob = new Person(home);
        assertThat(bob.runs("apps").failure(3)).contains("podbroker login");

        Printed login = bob.pipes(token + "\r\n", "login " + broker.url() + "/");

        assertThat(login.orFail() + login.err())
                .contains("Signed in to " + broker.url())
                .doesNotContain(token);
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(storedLogin())))
                .isEqualTo("rw-------");
        bob.runs("apps").orFail();
        bob.runs("logout").orFail();
        assertThat(home.resolve(".config/podbroker/logins")).isEmptyDirectory();
        bob.runs("apps").failure(3);
    }

    @Test
    void aWrongTokenLeavesTheStoredOneInPlace() {
        Person bob = new Person(home);
        bob.pipes(token, "login " + broker.url()).orFail();

        assertThat(bob.pipes("wrong", "login " + broker.url()).failure(3)).contains("The token was not accepted");

        bob.runs("apps").orFail();
    }

    @Test
    void aStoredLoginThatIsOpenOrDamagedIsNotUsed() throws IOException {
        Person bob = new Person(home);
        bob.pipes(token, "login " + broker.url()).orFail();

        Files.writeString(storedLogin(), "{\"token\": x" + token);
        assertThat(bob.runs("apps").failure(3)).contains("is damaged").doesNotContain(token);
        Files.setPosixFilePermissions(storedLogin(), PosixFilePermissions.fromString("rw-r--r--"));
        assertThat(bob.runs("apps").failure(3)).contains("open to other users");

        bob.pipes(token, "login " + broker.url()).orFail();
        bob.runs("apps").orFail();
    }

    @Test
    void aTokenIsNeverTakenAsAnArgumentNorQuotedBack() {
        for (String arguments : List.of(broker.signInLink(), token, broker.url() + " " + token, "--token=" + token)) {
            assertThat(new Person(home).pipes(token, "login " + arguments).failure(2))
                    .doesNotContain(token);
        }
        assertThat(home).isEmptyDirectory();
    }

    @Test
    void aJobNeedsOnlyTwoVariables() {
        Person job = new Person(home).with("PODBROKER_TOKEN", token);

        assertThat(job.runs("apps").failure(2)).contains("PODBROKER_SERVER");
        job.with("PODBROKER_SERVER", broker.url()).runs("apps").orFail();
        assertThat(home).isEmptyDirectory();
    }

    @Test
    void appsAreListedWithWhatLaunchTakes() {
        assertThat(ada.runs("apps").orFail())
                .containsPattern("APP +TITLE +STATUS +TIERS +PARAMS")
                .containsPattern("notes .* Ready +small,large +theme=dark")
                .doesNotContain("\033", "\007");
        assertThat(ada.runs("apps -o json").json().path("items").valueStream())
                .anyMatch(app -> app.path("displayName").asString().equals("Notes \033]0;retitled\007"));
    }

    @Test
    void aSessionIsLaunchedListedOpenedAndStopped() throws IOException {
        Printed launch = ada.runs("launch notes --tier large -p theme=light");

        String url = launch.orFail().strip();
        assertThat(launch.err()).containsPattern("\\ds  Starting").endsWith("notes is Running.\n");
        assertThat(broker.client()
                        .with("Authorization", "Bearer " + token)
                        .visit(url)
                        .body())
                .contains("The app is open.");
        assertThat(ada.runs("sessions").orFail()).containsPattern("notes +- +Running .*large");
        assertThat(ada.runs("launch notes -o json").json().at("/params/theme").asString())
                .isEqualTo("light");
        assertThat(ada.runs("launch notes --tier small").err()).contains("apply at its next start");

        Path browser = Files.writeString(home.resolve("browser"), "#!/bin/sh\nprintf %s \"$*\" > \"$0.got\"\n");
        Files.setPosixFilePermissions(browser, PosixFilePermissions.fromString("rwx------"));
        ada.with("BROWSER", browser).runs("open notes").orFail();
        await().untilAsserted(() -> assertThat(home.resolve("browser.got")).hasContent(url));
        assertThat(ada.with("BROWSER", home.resolve("none")).runs("open notes").failure(1))
                .contains("cannot be run");

        ada.runs("stop notes --no-wait").orFail();
        assertThat(ada.runs("launch notes").orFail()).isEqualTo(url + "\n");
        assertThat(ada.runs("stop notes").orFail()).isEqualTo("notes is Stopped.\n");
        assertThat(ada.runs("stop notes -o json").json().path("phase").asString())
                .isEqualTo("Stopped");
    }

    @Test
    void aFailedLaunchGivesItsCauseAndItsLog() {
        assertThat(ada.runs("launch crashing").failure(6)).contains("did not start", "3", "podbroker logs crashing");
        assertThat(ada.runs("logs crashing").orFail()).contains("no licence").doesNotContain("\033");

        assertThat(ada.runs("launch crashing --name Ada's&co").failure(6))
                .contains("podbroker logs crashing --name='Ada'\\''s&co'");

        Printed again = ada.runs("launch crashing -o json");
        assertThat(Json.parse(again.failure(6), JsonNode.class).propertyNames()).containsExactly("reason", "detail");
        assertThat(Json.parse(again.out(), JsonNode.class).path("phase").asString())
                .isEqualTo("Failed");
    }

    @Test
    void aStartOutlivesItsTimeOutAndANamedOneIsASessionOfItsOwn() {
        assertThat(ada.runs("launch stuck --name second --timeout 1s").failure(7))
                .contains("stuck (second) is still Starting after 1s");

        await().untilAsserted(() -> assertThat(
                        ada.runs("logs stuck --name second --tail 1").orFail())
                .isEqualTo("two\n"));
        assertThat(ada.runs("sessions").orFail()).containsPattern("stuck +second +Starting");
        ada.runs("stop stuck --name second").orFail();
    }

    @Test
    void aFollowedLogEndsWithTheRun() throws Exception {
        String id =
                ada.runs("launch talker --no-wait -o json").json().path("id").asString();
        await().atMost(Duration.ofMinutes(1))
                .until(() -> ada.runs("logs talker").out().contains("before"));
        CompletableFuture<Printed> followed = CompletableFuture.supplyAsync(() -> ada.runs("logs talker -f"));

        Files.createFile(HomeApp.home(broker, id).resolve("go"));

        assertThat(followed.get(1, TimeUnit.MINUTES).orFail()).containsOnlyOnce("before\nafter\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            launch nothing               ; 5 ; nothing
            stop nothing                 ; 5 ; nothing
            logs nothing                 ; 5 ; nothing
            logs nothing -f              ; 5 ; nothing
            open nothing --print         ; 5 ; nothing
            launch ../me                 ; 2 ; is no app's name
            launch absent                ; 4 ; no-such-program
            launch notes --tier huge     ; 2 ; nodeTier
            launch notes -p theme=pink   ; 2 ; theme
            launch notes -p theme        ; 2 ; KEY=VALUE
            launch notes --timeout soon  ; 2 ; --timeout is a time
            logs notes --tail 0          ; 2 ; tail
            apps -o xml                  ; 2 ; --output
            apps --server localhost      ; 2 ; with its scheme
            apps --ca-file none.pem      ; 2 ; none.pem cannot be read
            login                        ; 2 ; no sign-in link
            """)
    void aMistakeIsNamedAndHasItsExitCode(String arguments, int exit, String cause) {
        Printed printed = ada.runs(arguments);

        assertThat(printed.failure(exit)).contains(cause);
        assertThat(printed.out()).isEmpty();
    }

    private Path storedLogin() throws IOException {
        try (Stream<Path> files = Files.list(home.resolve(".config/podbroker/logins"))) {
            return files.findFirst().orElseThrow();
        }
    }
}

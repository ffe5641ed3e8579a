package dev.podbroker.local;

import static dev.podbroker.local.LocalFixture.running;
import static dev.podbroker.local.LocalFixture.script;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Cause;
import dev.podbroker.crds.AppEnv;
import dev.podbroker.crds.AppSpec;
import dev.podbroker.session.Backend;
import dev.podbroker.session.Instance;
import dev.podbroker.session.StartException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ProgramTest extends LocalTestBase {

    @Test
    void aMissingProgramIsNamedBeforeAndAtALaunch() throws IOException {
        local.putApp("notes", running("no-such-program", "--port"));
        LocalBackend backend = local.open();

        Cause cause = whyUnfit(backend).orElseThrow();

        assertThat(cause.reason()).isEqualTo("ProgramNotInstalled");
        assertThat(cause.message()).contains("'no-such-program'", "not installed");
        assertThatThrownBy(() -> start(backend, "notes")).isInstanceOfSatisfying(StartException.class, failure -> {
            assertThat(failure.why()).isEqualTo(cause);
            assertThat(failure.mayPass()).isFalse();
        });
        assertThat(backend.instances().all()).isEmpty();
    }

    @Test
    void argumentsAloneAreNoCommand() throws IOException {
        AppSpec spec = running();
        spec.container.args = List.of("sh");
        local.putApp("notes", spec);

        assertThat(whyUnfit(local.open())).map(Cause::reason).contains("NoCommand");
    }

    @ParameterizedTest
    @ValueSource(strings = {"./run me", "$(BROKER_APP_DIR)/run me"})
    void aPathLeadsFromTheAppsFolder(String program) throws IOException {
        Path file = local.putApp("notes", running(program, "two words; $HOME")).resolveSibling("run me");
        LocalBackend backend = local.open();
        assertThat(whyUnfit(backend).orElseThrow().message()).contains(file.toString(), "does not exist");
        Files.writeString(file, "#!/bin/sh\nprintf '%s\\n' \"$1\" \"$BROKER_APP_DIR\" > seen\n");
        assertThat(whyUnfit(backend).orElseThrow().message()).contains("not executable");
        assertThat(file.toFile().setExecutable(true)).isTrue();
        assertThat(whyUnfit(backend)).isEmpty();

        start(backend, "notes");

        assertThat(local.lines("notes", "seen", 2))
                .containsExactly("two words; $HOME", file.getParent().toString());
    }

    @Test
    void aProgramInTheHomeIsJudgedOnlyAtALaunch() throws IOException {
        local.putApp("notes", running("$(HOME)/tool"));
        LocalBackend backend = local.open();

        assertThat(whyUnfit(backend)).isEmpty();
        assertThatThrownBy(() -> start(backend, "notes"))
                .hasMessageContaining(local.home("notes").resolve("tool").toString());
    }

    @Test
    void javaWorksWithoutAPath() throws IOException {
        local.putApp("notes", running("java", "-version"));
        LocalBackend backend = local.open(Map.of(), Duration.ofSeconds(10));

        assertThat(whyUnfit(backend)).isEmpty();
        assertThat(awaitEnd(backend, start(backend, "notes")).state()).isEqualTo(Instance.State.EXITED);
    }

    @Test
    void runsInItsHomeWithTheBrokersEnvironmentLessItsSettings() throws IOException {
        AppSpec spec = script(
                "cat; printf '%s\\n' \"$EDITOR\" \"${BROKER_TOKEN-none}\" \"${SPRING_PROFILES_ACTIVE-none}\" \"$HOME\" \"$BROKER_HOST\" > seen");
        AppEnv home = new AppEnv();
        home.name = "HOME";
        home.value = root.resolve("home-in-the-image").toString();
        spec.appEnv = List.of(home);
        local.putApp("notes", spec);
        Map<String, String> environment = Map.of(
                "PATH", System.getenv("PATH"), "EDITOR", "vi", "BROKER_TOKEN", "t", "SPRING_PROFILES_ACTIVE", "p");

        Instance instance = start(local.open(environment, Duration.ofSeconds(10)), "notes");

        assertThat(local.lines("notes", "seen", 5))
                .containsExactly("vi", "none", "none", local.home("notes").toString(), "127.0.0.1");
        assertThat(instance.address().getHostString()).isEqualTo("127.0.0.1");
        assertThat(instance.answering()).isFalse();
    }

    @Test
    void aProgramThatCannotBeRunFailsTheStartAndLeavesNothing() throws IOException {
        Path file = local.putApp("notes", running("./tool")).resolveSibling("tool");
        Files.writeString(file, "#!" + root.resolve("no-such-interpreter") + "\n");
        assertThat(file.toFile().setExecutable(true)).isTrue();
        LocalBackend backend = local.open();

        assertThatThrownBy(() -> start(backend, "notes"))
                .isInstanceOf(StartException.class)
                .hasMessageContaining(file.getFileName().toString());
        assertThat(backend.instances().all()).isEmpty();
        assertThat(local.data.resolve("processes")).isEmptyDirectory();
    }

    private static Optional<Cause> whyUnfit(Backend backend) {
        return backend.workloads()
                .whyUnfit(new App(backend.store().apps().get("notes").orElseThrow(), null));
    }
}

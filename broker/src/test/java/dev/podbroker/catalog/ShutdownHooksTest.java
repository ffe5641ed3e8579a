package dev.podbroker.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.testing.Samples;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the command that a container is given, in the machine's own shell. */
@Timeout(120)
class ShutdownHooksTest {
    @TempDir
    Path folder;

    @Test
    void hooksRunInOrderAndOneThatFailsHoldsUpNoOther() throws Exception {
        Process runner = run("""
                shutdownHooks:
                  - command: printf '%s\\n' 'it'"'"'s $(HOME) "first"' >> order
                  - command: exit 7
                  - command: "if broken"
                  - command: |
                      # A script of several lines.
                      echo last >> order
                """, "app", null);

        assertThat(verdictOf(runner)).isEqualTo("1 Shutdown hook 3 failed.");
        assertThat(folder.resolve("order")).hasContent("it's $(HOME) \"first\"\nlast");
    }

    @Test
    void aHookThatHangsIsLeftAtTheLimit() throws Exception {
        Process runner = run("""
                shutdownTimeout: 1s
                shutdownHooks: [{command: "while [ -d \\"$PWD\\" ]; do sleep 1; done"}, {command: "echo late > order"}]
                """, "app", null);

        assertThat(verdictOf(runner)).isEqualTo("1 The shutdown hooks did not finish within 1s.");
        assertThat(folder.resolve("order")).doesNotExist();
    }

    @Test
    void containersTakeTurnsAndEachWaitsForTheLastHook() throws Exception {
        String hooks = """
                shutdownTimeout: 100s
                shutdownHooks:
                  - {container: db, command: echo dump >> order}
                  - {command: echo upload >> order}
                  - {container: db, command: echo close >> order}
                """;
        Process app = run(hooks, "app", folder.toString());
        Process db = run(hooks, "db", folder.toString());

        assertThat(verdictOf(app)).isEqualTo("0");
        assertThat(folder.resolve("order")).hasContent("dump\nupload\nclose");
        assertThat(verdictOf(db)).isEqualTo("0");
    }

    /** A container that crashed before the stop has left no count, and one that crashed during it has left its last. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aContainerThatHasCrashedHoldsUpNoOthersHook(boolean duringItsHook) throws Exception {
        if (duringItsHook) {
            Files.writeString(folder.resolve("alive.db"), "3\n");
        }
        ShutdownHooks hooks = hooksOf("""
                shutdownTimeout: 100s
                shutdownHooks:
                  - {container: db, command: echo dump >> order}
                  - {container: db, command: echo close >> order}
                  - {command: echo upload >> order}
                """);

        Process app = start(hooks.command("app", folder.toString(), Duration.ofSeconds(1)));

        assertThat(verdictOf(app)).isEqualTo("1 Shutdown hook 2 failed.");
        assertThat(folder.resolve("order")).hasContent("upload");
    }

    @Test
    void aContainerKeepsShowingThatItLivesWhileItsHookRuns() throws Exception {
        Process db = run("""
                shutdownTimeout: 100s
                shutdownHooks: [{container: db, command: 'until grep -q "[2-9]" alive.db; do sleep 1; done'}]
                """, "db", folder.toString());

        assertThat(verdictOf(db)).isEqualTo("0");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            shutdownHooks: [{container: app}]                          ; spec.shutdownHooks[0].command
            shutdownTimeout: 11m                                       ; spec.shutdownTimeout
            shutdownTimeout: "0"                                       ; spec.shutdownTimeout
            idle: {maxExtension: long}                                 ; spec.idle.maxExtension
            idle: {probe: {path: status}}                              ; spec.idle.probe.field
            idle: {probe: {path: a b, field: f}}                       ; spec.idle.probe.path
            idle: {probe: {path: "http://example.com/", field: f}}     ; spec.idle.probe.path
            """)
    void aMistakeInHowAnAppStopsIsReportedAtItsField(String yaml, String field) {
        assertThat(AppRules.check("web", Samples.app(Samples.WEB + yaml).spec()))
                .extracting(Problem::field)
                .containsExactly(field);
    }

    private Process run(String yaml, String container, String marks) throws IOException {
        return start(hooksOf(yaml).command(container, marks));
    }

    private static ShutdownHooks hooksOf(String yaml) {
        return ShutdownHooks.of(Samples.app(Samples.WEB + yaml).spec());
    }

    private Process start(List<String> command) throws IOException {
        return new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();
    }

    /** Reads to the end of the output, as a container runtime does. */
    private static String verdictOf(Process runner) throws Exception {
        String output = new String(runner.getInputStream().readAllBytes(), UTF_8);
        return (runner.waitFor() + " " + output).strip();
    }
}

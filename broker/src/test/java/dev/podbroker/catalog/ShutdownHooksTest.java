package dev.podbroker.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.testing.Samples;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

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
                shutdownTimeout: 1m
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
        ShutdownHooks hooks = ShutdownHooks.of(Samples.app(Samples.WEB + yaml).spec());
        return new ProcessBuilder(hooks.command(container, marks))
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

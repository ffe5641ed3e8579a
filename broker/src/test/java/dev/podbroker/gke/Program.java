package dev.podbroker.gke;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Runs a program with no environment but the one given, so that it finds no credentials of this machine. */
public final class Program {
    /** How a program ended, with both of its streams. */
    public record Outcome(int exit, String output) {
        public String orFail() {
            assertThat(exit).as(output).isZero();
            return output;
        }

        /** The output of a program that must have failed. */
        public String complaint() {
            assertThat(exit).as(output).isNotZero();
            return output;
        }
    }

    private Program() {}

    static Outcome run(Path folder, Map<String, String> environment, String input, List<String> command) {
        ProcessBuilder builder =
                new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true);
        builder.environment().clear();
        builder.environment().putAll(Map.of("PATH", System.getenv("PATH"), "HOME", folder.toString()));
        builder.environment().putAll(environment);
        try {
            Path typed = Files.writeString(Files.createTempFile("input", ""), input);
            Process process = builder.redirectInput(typed.toFile()).start();
            Files.delete(typed);
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            return new Outcome(process.onExit().join().exitValue(), output);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

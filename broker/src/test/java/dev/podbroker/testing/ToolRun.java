package dev.podbroker.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** How a program ended, and what it printed on either stream. Tests run every program that ends by itself through this. */
public record ToolRun(int exit, String output) {
    /** Longer than any time-out that a test gives a program, so that the program's own message is the one seen. */
    private static final long LONGEST_MINUTES = 20;

    public static ToolRun run(Path program, String... arguments) {
        return run(
                Stream.concat(Stream.of(program.toString()), Stream.of(arguments))
                        .toList(),
                Map.of(),
                "");
    }

    /** The environment is added to this process's own. */
    public static ToolRun run(List<String> command, Map<String, String> environment, String input) {
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().putAll(environment);
        return finish(builder, input);
    }

    /** In a folder that is also its home, and with nothing else inherited but PATH, so that it finds no credentials. */
    public static ToolRun isolated(Path folder, Map<String, String> environment, String input, List<String> command) {
        ProcessBuilder builder = isolated(folder, command);
        builder.environment().putAll(environment);
        return finish(builder, input);
    }

    /** The same for a program that the test must end. */
    public static ProcessBuilder isolated(Path folder, List<String> command) {
        ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
        builder.environment().clear();
        builder.environment().putAll(Map.of("PATH", System.getenv("PATH"), "HOME", folder.toString()));
        return builder;
    }

    /** Runs {@code helm template} on our chart. */
    public static ToolRun template(String... options) {
        String chart = Prerequisites.checkout().resolve("infra/helm/pod-broker").toString();
        return run(
                Prerequisites.program("helm"),
                Stream.concat(Stream.of("template", "pod-broker", chart), Stream.of(options))
                        .toArray(String[]::new));
    }

    /** One template of our chart, with values in the form of {@code --set}. */
    public static String chartTemplate(String template, String namespace, String values) {
        return chartTemplates(List.of(template), namespace, values);
    }

    public static String chartTemplates(List<String> templates, String namespace, String values) {
        return template(Stream.concat(
                                Stream.of("--kube-version=1.34.0", "--namespace=" + namespace, "--set=" + values),
                                templates.stream().map(template -> "--show-only=templates/" + template))
                        .toArray(String[]::new))
                .orFail();
    }

    /** The output of a program that must have succeeded. */
    public String orFail() {
        assertThat(exit).as(output).isZero();
        return output;
    }

    /** The output of a program that must have failed. */
    public String complaint() {
        assertThat(exit).as(output).isNotZero();
        return output;
    }

    /** Through files, since a full pipe in either direction would leave both sides waiting. */
    private static ToolRun finish(ProcessBuilder builder, String input) {
        try {
            Path typed = Files.writeString(Files.createTempFile("input", ""), input);
            Path printed = Files.createTempFile("output", "");
            try {
                Process process = builder.redirectInput(typed.toFile())
                        .redirectOutput(ProcessBuilder.Redirect.appendTo(printed.toFile()))
                        .redirectErrorStream(true)
                        .start();
                var unused = process.onExit()
                        .completeOnTimeout(process, LONGEST_MINUTES, TimeUnit.MINUTES)
                        .join();
                String output = new String(Files.readAllBytes(printed), UTF_8);
                if (process.isAlive()) {
                    process.destroyForcibly();
                    throw new AssertionError(builder.command() + " did not end: " + output);
                }
                return new ToolRun(process.exitValue(), output);
            } finally {
                Files.delete(typed);
                Files.delete(printed);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

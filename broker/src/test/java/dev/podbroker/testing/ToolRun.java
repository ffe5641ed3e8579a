package dev.podbroker.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** How a program ended, and what it printed on either stream. */
public record ToolRun(int exit, String output) {
    public static ToolRun run(Path program, String... arguments) {
        List<String> command = new ArrayList<>(List.of(program.toString()));
        command.addAll(List.of(arguments));
        try {
            Process process =
                    new ProcessBuilder(command).redirectErrorStream(true).start();
            process.getOutputStream().close();
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            return new ToolRun(process.onExit().join().exitValue(), output);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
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
        ToolRun helm = template(
                "--kube-version=1.34.0",
                "--namespace=" + namespace,
                "--show-only=templates/" + template,
                "--set=" + values);
        assertThat(helm.exit()).as(helm.output()).isZero();
        return helm.output();
    }
}

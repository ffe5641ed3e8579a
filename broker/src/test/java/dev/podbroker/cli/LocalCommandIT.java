package dev.podbroker.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.podbroker.testing.Client;
import dev.podbroker.testing.Jar;
import dev.podbroker.testing.ToolRun;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The packaged program as a newcomer runs it: alone in a folder, with no checkout. */
class LocalCommandIT {
    private final List<Process> started = new ArrayList<>();
    private Jar jar;

    @TempDir
    Path folder;

    @AfterEach
    void endWhatIsLeft() {
        for (Process process : started) {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly();
        }
    }

    @Test
    void runsTheBuiltInAppsServesEveryClientCommandAndLeavesNoProcessBehind() throws Exception {
        jar = Jar.built().copiedTo(folder);
        Process broker = start("local", "--port", "0", "--data", "data");
        URI link = URI.create(awaitLine("local", "?token=").strip());
        String token = link.getQuery().substring("token=".length());
        Client browser = new Client(link.getPort()).with("Authorization", "Bearer " + token);

        assertThat(ToolRun.isolated(folder, Map.of(), link + "\n", jar.command("login"))
                        .orFail())
                .contains("Signed in")
                .doesNotContain(token);
        assertThat(run("apps")).contains("code-server", "desktop", "jupyterlab", "sketchpad", "terminal");
        String url = run("launch", "sketchpad").lines().reduce("", (before, last) -> last);
        assertThat(browser.visit(url).body()).contains("<canvas");
        assertThat(run("sessions", "-o", "json")).contains("\"Running\"", url);
        assertThat(run("open", "sketchpad")).contains(url);

        Path apps;
        try (var unpacked = Files.list(folder.resolve("data/built-in-apps"))) {
            apps = unpacked.findFirst().orElseThrow();
        }
        assertThat(apps.resolve("terminal/ttyd-with-secret")).isExecutable();
        run("new", "slow", "--image=slow", "--port=80", "--dir=" + apps, "--", "sh", "-c", "echo hello; sleep 600");
        await().atMost(Duration.ofMinutes(1)).until(() -> browser.appNames().contains("slow"));
        aSignalEndsTheWaitAndNotTheStart(browser);
        assertThat(run("logs", "slow")).contains("hello");
        assertThat(run("stop", "slow")).contains("slow is Stopped");
        assertThat(run("completion")).contains("complete -F");
        assertThat(run("logout")).contains("Signed out");

        List<ProcessHandle> children = broker.descendants().toList();
        assertThat(children).isNotEmpty();
        broker.destroy();
        assertThat(broker.waitFor(1, TimeUnit.MINUTES)).isTrue();
        assertThat(children).noneMatch(ProcessHandle::isAlive);
        assertThat(folder.resolve("local.out")).content().doesNotContain("WARN", "ERROR", "Exception");
    }

    /** SIGTERM takes the same way through the JVM as Ctrl-C, which a background job would ignore. */
    private void aSignalEndsTheWaitAndNotTheStart(Client browser) throws Exception {
        Process launch = start("launch", "slow");
        awaitLine("launch", "Starting");

        launch.destroy();

        assertThat(launch.waitFor(1, TimeUnit.MINUTES)).isTrue();
        assertThat(launch.exitValue()).isEqualTo(143);
        assertThat(folder.resolve("launch.out")).content().endsWith("To cancel it: podbroker stop slow\n");
        assertThat(browser.session("slow").field("phase")).isEqualTo("Starting");
    }

    private String run(String... arguments) {
        return ToolRun.isolated(folder, Map.of("BROWSER", "true"), "", jar.command(arguments))
                .orFail();
    }

    private Process start(String... arguments) throws IOException {
        Process process = ToolRun.isolated(folder, jar.command(arguments))
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve(arguments[0] + ".out").toFile())
                .start();
        started.add(process);
        return process;
    }

    private String awaitLine(String command, String part) throws IOException {
        Path output = folder.resolve(command + ".out");
        await().atMost(Duration.ofMinutes(2))
                .untilAsserted(() -> assertThat(output).content().contains(part));
        return Files.readString(output)
                .lines()
                .filter(line -> line.contains(part))
                .findFirst()
                .orElseThrow();
    }
}

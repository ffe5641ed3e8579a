package dev.podbroker.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.podbroker.testing.Client;
import dev.podbroker.testing.Prerequisites;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The packaged program, as a newcomer runs it. */
class LocalCommandIT {

    @Test
    void printsALinkRunsTheSketchpadAndLeavesNoProcessBehind(@TempDir Path folder) throws Exception {
        Path output = folder.resolve("output");
        Process broker = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-jar",
                        System.getProperty("podbroker.jar"),
                        "local",
                        "--port",
                        "0",
                        "--data",
                        folder.resolve("data").toString())
                .directory(Prerequisites.checkout().toFile())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            await().atMost(Duration.ofMinutes(2))
                    .untilAsserted(() -> assertThat(output).content().contains("?token="));
            URI link = URI.create(Files.readString(output)
                    .lines()
                    .filter(line -> line.contains("?token="))
                    .findFirst()
                    .orElseThrow()
                    .strip());
            Client client = new Client(link.getPort())
                    .with("Authorization", "Bearer " + link.getQuery().substring("token=".length()));
            assertThat(client.visit(client.run("sketchpad")).body()).contains("<canvas");
            List<ProcessHandle> children = broker.descendants().toList();
            assertThat(children).isNotEmpty();

            broker.destroy();

            assertThat(broker.waitFor(1, TimeUnit.MINUTES)).isTrue();
            assertThat(children).noneMatch(ProcessHandle::isAlive);
            assertThat(output).content().doesNotContain("WARN", "ERROR", "Exception");
        } finally {
            broker.descendants().forEach(ProcessHandle::destroyForcibly);
            broker.destroyForcibly();
        }
    }
}

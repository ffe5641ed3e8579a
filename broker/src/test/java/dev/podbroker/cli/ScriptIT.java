package dev.podbroker.cli;

import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.testing.Jar;
import dev.podbroker.testing.Prerequisites;
import dev.podbroker.testing.ToolRun;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code ./podbroker}, in a checkout that is built already. */
class ScriptIT {
    @TempDir
    Path checkout;

    @Test
    void validateTakesItsClassesFromAnArchiveAndDoesWithoutADamagedOne() throws IOException {
        Files.copy(Prerequisites.checkout().resolve("podbroker"), checkout.resolve("podbroker"), COPY_ATTRIBUTES);
        Files.createDirectories(checkout.resolve("broker/src/main"));
        Files.createFile(checkout.resolve("pom.xml"));
        Files.createFile(checkout.resolve("broker/pom.xml"));
        Files.copy(
                Prerequisites.checkout().resolve("apps/terminal/app.yaml"),
                Files.createDirectory(checkout.resolve("apps")).resolve("app.yaml"));
        Path home = Files.createDirectories(checkout.resolve("target/run"));
        Files.copy(Jar.built().path(), home.resolve("pod-broker.jar"));

        assertThat(validate("")).contains("archiving classes", "terminal: OK");
        assertThat(validate("-Xlog:class+load"))
                .contains(".cli.ValidateCommand source: shared objects file", "terminal: OK")
                .doesNotContain("archiving classes");

        try (Stream<Path> files = Files.list(home.resolve("unpacked"))) {
            Path archive = files.filter(file -> file.toString().endsWith(".jsa"))
                    .findAny()
                    .orElseThrow();
            Files.delete(archive);
            Files.writeString(archive, "damaged");
        }
        assertThat(validate("")).contains("terminal: OK");
    }

    private String validate(String javaOptions) {
        return ToolRun.isolated(
                        checkout,
                        Map.of("JAVA_HOME", System.getProperty("java.home"), "JAVA_OPTS", javaOptions),
                        "",
                        List.of(checkout.resolve("podbroker").toString(), "validate", "apps"))
                .orFail();
    }
}

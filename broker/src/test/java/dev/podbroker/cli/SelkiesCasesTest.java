package dev.podbroker.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.appfile.AppFile;
import dev.podbroker.testing.SharedData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.yaml.snakeyaml.Yaml;

/** Upstream's apps and bundles, against what Selkies itself made of them. */
class SelkiesCasesTest {

    static List<String> cases() throws IOException {
        try (Stream<Path> cases = Files.list(SharedData.of("selkies/cases"))) {
            return cases.map(path -> path.getFileName().toString()).sorted().toList();
        }
    }

    @ParameterizedTest
    @MethodSource("cases")
    void aRecordedContextGivesWhatSelkiesApplied(String name) throws IOException {
        Path folder = SharedData.of("selkies/cases/" + name);
        Printed printed = Printed.by(
                "render",
                folder.resolve("app.yaml"),
                "--bundles",
                SharedData.of("selkies/bundles"),
                "--context",
                folder.resolve("context.json"));
        assertThat(printed.err()).isEmpty();
        assertThat(printed.exit()).isZero();
        Map<String, Object> expected = objects(Files.readString(folder.resolve("expected.yaml")));
        Map<String, Object> actual = objects(printed.out());
        assertThat(actual.keySet()).isNotEmpty().isEqualTo(expected.keySet());
        expected.forEach((key, object) -> assertThat(actual.get(key)).as(key).isEqualTo(object));
    }

    @Test
    void everyUpstreamAppIsValidUnderEveryTierAndSwitch() throws IOException {
        Path apps = SharedData.of("selkies/apps");
        Printed printed = Printed.by("validate", apps, "--bundles", SharedData.of("selkies/bundles"));
        assertThat(printed.err()).isEmpty();
        assertThat(printed.out().lines())
                .hasSameSizeAs(AppFile.filesUnder(apps))
                .allMatch(line -> line.endsWith(": OK"));
    }

    @Test
    void withoutTheirBundlesTheyPassWithAWarning() {
        Printed printed = Printed.by("validate", SharedData.of("selkies/apps"));
        assertThat(printed.exit()).isZero();
        assertThat(printed.err().lines())
                .isNotEmpty()
                .allMatch(line -> line.contains("warning: spec.bundle: is not checked without"));
    }

    /** By a reader that shares nothing with ours but the scanner. */
    static Map<String, Object> objects(String yaml) {
        Map<String, Object> objects = new TreeMap<>();
        for (Object document : new Yaml().loadAll(yaml)) {
            Map<?, ?> object = (Map<?, ?>) document;
            String key = object.get("kind") + " " + ((Map<?, ?>) object.get("metadata")).get("name");
            assertThat(objects.put(key, object)).as("a second " + key).isNull();
        }
        return objects;
    }
}

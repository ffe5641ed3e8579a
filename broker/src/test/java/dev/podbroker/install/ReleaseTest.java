package dev.podbroker.install;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.store.Json;
import dev.podbroker.testing.Prerequisites;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class ReleaseTest {
    private static final Path ROOT = Prerequisites.checkout();

    @Test
    void theBuildTheChartAndTheDocsNameTheSameVersions() {
        Release release = Release.CURRENT;

        assertThat(ROOT.resolve("pom.xml"))
                .content(UTF_8)
                .containsPattern("pod-broker-parent</artifactId>\\s*<version>" + release.version() + "[-<]");
        assertThat(ROOT.resolve("infra/helm/pod-broker/Chart.yaml"))
                .content(UTF_8)
                .contains("appVersion: " + release.version(), "kubeVersion: \">=" + release.leastKubernetes() + "-0\"");
        assertThat(release.certManagerUrl().getPath()).contains("/v" + release.certManager() + "/");
        assertThat(ROOT.resolve("docs/upgrading.md"))
                .content(UTF_8)
                .contains(release.certManagerUrl().toString());
    }

    @Test
    void thePlainCrdsAreNotStale(@TempDir Path fresh) {
        List<Path> written = Definitions.writeTo(fresh);

        Path shipped = ROOT.resolve("infra/crds");
        assertThat(shipped.toFile().list())
                .containsExactlyInAnyOrder(fresh.toFile().list());
        for (Path file : written) {
            assertThat(yaml(shipped.resolve(file.getFileName())).equals(yaml(file)))
                    .withFailMessage("%s is stale: run infra/generate --crds", file.getFileName())
                    .isTrue();
        }
    }

    /** The API server drops a field that the schema lacks from every object that it reads. */
    @Test
    void noFieldOfTheLastReleaseIsMissing() {
        for (var definition : Definitions.of(Release.CURRENT.version())) {
            JsonNode before = yaml(
                    InstallerTest.LAST_RELEASE.resolve(definition.getMetadata().getName() + ".yaml"));

            assertThat(fields("", Json.tree(definition).at("/spec/versions/0/schema/openAPIV3Schema")))
                    .containsAll(fields("", before.at("/spec/versions/0/schema/openAPIV3Schema"))
                            .toList());
        }
    }

    @ParameterizedTest
    @CsvSource({
        "v1.29.15-gke.100, true",
        "v1.30.0-eks-1552ad0, false",
        "v1.30.0+k3s1, false",
        "1.9.0, true",
        "v2.0.0, false"
    })
    void aClustersVersionIsComparedByItsNumbers(String reported, boolean tooOld) {
        assertThat(Version.parse(reported).orElseThrow().isBefore(Release.CURRENT.leastKubernetes()))
                .isEqualTo(tooOld);
    }

    private static Stream<String> fields(String path, JsonNode schema) {
        Stream<String> named = schema.path("properties")
                .propertyStream()
                .flatMap(field -> fields(path + "." + field.getKey(), field.getValue()));
        Stream<String> unnamed = Stream.of("items", "additionalProperties")
                .filter(schema::has)
                .flatMap(key -> fields(path + "[]", schema.get(key)));
        return Stream.of(Stream.of(path), named, unnamed).flatMap(part -> part);
    }

    private static JsonNode yaml(Path file) {
        try {
            return Json.tree(new KubernetesSerialization().unmarshal(Files.readString(file), Map.class));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

package dev.podbroker.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.appfile.AppFile;
import dev.podbroker.store.Json;
import dev.podbroker.testing.Prerequisites;
import dev.podbroker.testing.Schemas;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

/** {@code new}, and the schema that it leaves for editors. */
class AppAuthoringTest {
    private static final YAMLMapper YAML = new YAMLMapper();
    private static final JsonNode SCHEMA = Printed.by("schema").json();
    private static final String DIGEST = "sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef";

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "web, nginx, nginx, ''",
        "no, example.com/a:1.10, example.com/a, 1.10",
        "web, localhost:5000/a, localhost:5000/a, ''",
        "web, localhost:5000/a:true, localhost:5000/a, true",
        "web, example.com/a:1@" + DIGEST + ", example.com/a, " + DIGEST
    })
    void aNewAppIsValidAsWrittenAndWithItsHintsTaken(String name, String image, String repository, String tag)
            throws IOException {
        Path file = Path.of(Printed.by("new", name, "--image", image, "--port", 80, "--dir", folder, "-o", "json")
                .json()
                .path("file")
                .asString());

        JsonNode spec = valid(file).path("spec");
        assertThat(spec.path("defaultRepo").asString()).isEqualTo(repository);
        assertThat(spec.path("defaultTag").asString("")).isEqualTo(tag);
        assertThat(spec.at("/container/port").asInt()).isEqualTo(80);
        assertThat(Json.parse(Files.readString(folder.resolve("app.schema.json")), JsonNode.class))
                .isEqualTo(SCHEMA);

        Files.writeString(file, Files.readString(file).replaceAll("(?m)^( +)# ", "$1"));
        assertThat(valid(file).path("spec").has("home")).isTrue();
    }

    @Test
    void theCommandIsWrittenAsItWasGiven() {
        List<String> words = List.of("sh", "-c", "echo \"a: b\" # \\ \n\tü😀");

        Printed.by("new", "a", "--image=a", "--port=80", "--dir", folder, "--", "sh", "-c", words.get(2))
                .orFail();

        assertThat(valid(folder.resolve("a.yaml")).at("/spec/container/command"))
                .isEqualTo(Json.tree(words));
    }

    @ParameterizedTest
    @CsvSource({
        "../up, nginx, 80, APP",
        "Web, nginx, 80, APP",
        "api, nginx, 80, APP",
        "web, https://example.com/a, 80, --image",
        "web, nginx:, 80, --image",
        "web, nginx:a b, 80, --image",
        "web, nginx@sha256:1, 80, --image",
        "web, nginx, 0, --port",
        "web, nginx, 65536, --port",
        "web, nginx, http, --port"
    })
    void aBadArgumentIsNamedAndNothingIsWritten(String name, String image, String port, String argument) {
        assertThat(Printed.by("new", name, "--image", image, "--port", port, "--dir", folder.resolve("apps"))
                        .failure(2)
                        .lines()
                        .findFirst()
                        .orElseThrow())
                .contains(argument);
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void nothingIsOverwritten() throws IOException {
        Path mine = Files.writeString(folder.resolve("web.yaml"), "mine");

        assertThat(Printed.by("new", "web", "--image=a", "--port=80", "--dir", folder)
                        .failure(1))
                .contains("web.yaml exists");
        assertThat(Printed.by("new", "web", "--image=a", "--port=80", "--dir", mine)
                        .failure(1))
                .contains("cannot write");
        assertThat(mine).hasContent("mine");
    }

    @Test
    void theSchemaIsOneAndTakesEveryReadyMadeApp() throws IOException {
        assertThat(Schemas.faultsAsDraft7(SCHEMA)).isEmpty();
        assertThat(AppFile.filesUnder(Prerequisites.checkout().resolve("apps")))
                .isNotEmpty()
                .allSatisfy(file -> assertThat(YAML.readerFor(JsonNode.class)
                                .<JsonNode>readValues(file)
                                .readAll())
                        .flatMap(document -> Schemas.faults(SCHEMA, document))
                        .isEmpty());
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            a   ; {defaultRepository: a}                     ; defaultRepository
            a   ; {container: {prot: 80}}                    ; prot
            a   ; {container: {port: http}}                  ; /spec/container/port
            a   ; {container: {port: 70000}}                 ; /spec/container/port
            a   ; {container: {command: sh}}                 ; /spec/container/command
            a   ; {defaultTag: 1.10}                         ; /spec/defaultTag
            a   ; {nodeTiers: [{name: a, costPerHour: low}]} ; /spec/nodeTiers/0/costPerHour
            a   ; {nodeTiers: [{name: a, resource: {}}]}     ; resource
            a   ; {authorizedGroups: null}                   ; /spec/authorizedGroups
            A_b ; {}                                         ; /metadata/name
            """)
    void theSchemaPointsAtAMistake(String name, String spec, String place) {
        JsonNode app =
                YAML.readTree("{apiVersion: gcp.solutions/v1, kind: BrokerAppConfig, metadata: {name: %s}, spec: %s}"
                        .formatted(name, spec));

        assertThat(Schemas.faults(SCHEMA, app)).singleElement().asString().contains(place);
    }

    private static JsonNode valid(Path file) {
        assertThat(Printed.by("validate", file).failure(0)).isEmpty();
        JsonNode app = YAML.readTree(file);
        assertThat(Schemas.faults(SCHEMA, app)).isEmpty();
        return app;
    }
}

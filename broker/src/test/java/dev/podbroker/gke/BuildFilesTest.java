package dev.podbroker.gke;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.testing.Prerequisites;
import dev.podbroker.testing.ToolRun;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BuildFilesTest {
    @Test
    void bothPassTheSchema() {
        String checker = Prerequisites.program("check-jsonschema").toString();

        ToolRun outcome = ToolRun.isolated(
                Prerequisites.checkout(),
                Map.of(),
                "",
                List.of(checker, "--no-cache", "--builtin-schema", "vendor.cloudbuild", BuildFile.MAIN, BuildFile.APP));

        assertThat(outcome.orFail()).contains("validation done");
    }

    @ParameterizedTest
    @ValueSource(strings = {BuildFile.MAIN, BuildFile.APP})
    void neitherHasAFaultThatTheSchemaMisses(String file) {
        assertThat(BuildFile.read(file).faults()).isEmpty();
    }

    @Test
    void thoseFaultsAreFound() {
        BuildFile file = BuildFile.parse("""
                substitutions: {_IDLE: a, _SCRIPTED: b, REGION: c}
                steps:
                  - {id: one, args: [$_MISSING, $$HOME, $SHORT_SHA, "${REGION}"], waitFor: [two]}
                  - {id: two, script: echo $_SCRIPTED, args: []}
                  - {id: two}
                serviceAccount: builder
                timeOut: 60s
                """);

        assertThat(file.faults())
                .containsExactlyInAnyOrder(
                        "unknown key timeOut",
                        "undefined _MISSING",
                        "undefined SHORT_SHA",
                        "unused _IDLE",
                        "unused _SCRIPTED",
                        "bad name REGION",
                        "no earlier step two",
                        "two steps two",
                        "script beside args",
                        "an account needs one place for its log",
                        "no timeout");
    }

    @Test
    void stepsWaitForWhatTheyNeed() {
        BuildFile file = BuildFile.read(BuildFile.MAIN);

        assertThat(file.before("plan")).containsExactlyInAnyOrder("check", "tools");
        assertThat(file.before("provision")).containsExactlyInAnyOrder("check", "tools", "plan", "test");
        assertThat(file.before("push-apps")).contains("provision");
        assertThat(file.before("push-broker")).contains("provision");
        assertThat(file.before("deploy")).contains("push-broker", "push-apps");
        assertThat(file.before("finish")).contains("deploy", "register-apps", "doctor");
        assertThat(BuildFile.read(BuildFile.APP).before("register")).contains("validate", "push");
    }

    @Test
    void everyStepButTheToolsRunsAScriptOfTheCheckout() {
        assertThat(BuildFile.read(BuildFile.MAIN).steps())
                .filteredOn(step -> !step.path("id").asString().equals("tools"))
                .allSatisfy(step -> assertThat(Prerequisites.checkout()
                                .resolve(step.at("/args/0").asString()))
                        .isRegularFile()
                        .isExecutable());
    }

    @Test
    void theToolsHaveTheVersionsThatAreTested() throws IOException {
        assertThat(Prerequisites.checkout().resolve("infra/gke/tools/Dockerfile"))
                .content(UTF_8)
                .contains(
                        "/helm:" + versionIn(".ci/run", "kubernetes-helm=") + " ",
                        "/opentofu:" + versionIn(".ci/run", "opentofu=") + "-",
                        "-temurin-" + versionIn("pom.xml", "<java.version>") + " ");
    }

    private static String versionIn(String file, String after) throws IOException {
        return Pattern.compile(Pattern.quote(after) + "([0-9.]+)")
                .matcher(Files.readString(Prerequisites.checkout().resolve(file)))
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
    }

    @Test
    void theGuideExplainsEverySubstitution() {
        assertThat(Prerequisites.checkout().resolve("docs/gke.md"))
                .content(UTF_8)
                .contains(BuildFile.read(BuildFile.MAIN).tree().path("substitutions").propertyNames().stream()
                        .map(name -> "| `" + name + "`")
                        .toList())
                .contains("has not been run on Google Cloud");
    }
}

package dev.podbroker.gke;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class TerraformIT {
    private final Terraform terraform = Terraform.get();

    static List<String> testFiles() throws IOException {
        try (Stream<Path> files = Files.list(Terraform.SOURCE.resolve("tests"))) {
            return files.map(file -> file.getFileName().toString().replace(".tftest.hcl", ""))
                    .sorted()
                    .toList();
        }
    }

    @Test
    void isFormattedAndValid() {
        assertThat(terraform.run("fmt", "-check", "-diff", ".", "tests").orFail())
                .isEmpty();
        assertThat(terraform.run("validate").orFail())
                .contains("The configuration is valid")
                .doesNotContain("Warning");
    }

    @ParameterizedTest
    @MethodSource("testFiles")
    void passesItsTestsAndHoldsNoSecret(String name) {
        Terraform.Scenario scenario = terraform.scenario(name);

        assertThat(scenario.outputs())
                .noneMatch(output -> output.path("sensitive").asBoolean());
        assertThat(scenario.resources("google_secret_manager")).isEmpty();
        assertThat(scenario.resources("google_service_account_key")).isEmpty();
    }

    @Test
    void takesTheBuildsInputsTogetherWithTheExampleSettings(@TempDir Path folder) throws IOException {
        Build build = new Build(folder);
        build.check("_DOMAIN=apps.example.com", "_USERS=group:lab@example.com").orFail();
        String test = Files.readString(Terraform.SOURCE.resolve("tests/iap.tftest.hcl"));
        String mocks = test.substring(0, test.indexOf("\nvariables {"));
        terraform.add("given/plan.tftest.hcl", mocks + "run \"plan\" {\ncommand = plan\n}\n");

        String output = terraform
                .run(
                        "test",
                        "-test-directory=given",
                        "-var-file=" + Terraform.SOURCE.resolve("site.auto.tfvars.example"),
                        "-var-file=" + folder.resolve("inputs.tfvars.json"))
                .orFail();

        assertThat(output).contains("1 passed").doesNotContain("Warning");
    }

    @Test
    void grantsOnTheProjectExactlyWhatTheBootstrapLetsTheBuildGrant(@TempDir Path folder) {
        Build build = new Build(folder);
        build.google(BootstrapTest.NEW_PROJECT);
        build.bootstrap("my-client\nmy-secret\n").orFail();
        List<String> grantable = Pattern.compile("(?<=')roles/[\\w.]+")
                .matcher(build.read("calls"))
                .results()
                .map(MatchResult::group)
                .toList();

        Stream<String> granted = Stream.of("custom_domain", "no_domain", "iap", "gpu_and_turn")
                .flatMap(name -> terraform.scenario(name).resources("google_project_iam_").stream())
                .map(grant -> grant.path("role").asString());

        assertThat(granted.distinct()).isNotEmpty().containsExactlyInAnyOrderElementsOf(grantable);
    }
}

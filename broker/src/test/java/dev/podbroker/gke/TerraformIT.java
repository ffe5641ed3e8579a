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
import tools.jackson.databind.JsonNode;

class TerraformIT {
    private static final String LATER_BUILDS = """
            run "first" { command = plan }
            run "made" {
              variables { config_connector = true }
            }
            run "adding" {
              command = plan
              variables {
                config_connector = true
                zones            = ["europe-west4-b", "europe-west4-c"]
                aliases          = ["lab.example.com"]
              }
              assert {
                condition = (google_container_cluster.this.node_locations == toset(["europe-west4-b"])
                  && length(google_container_node_pool.system.node_locations) == 2)
                error_message = "A new zone must reach the pools one by one, and not by way of the cluster."
              }
            }
            run "forgetting" {
              command = plan
              variables {
                domain        = ""
                dns_zone      = ""
                auth          = "iap"
                users         = []
                zones         = ["europe-west4-a"]
                extra_domains = []
                turn          = false
                cloud_armor   = null
                tiers         = { tier1 = { machine_type = "e2-standard-4" }, tier2 = { machine_type = "e2-standard-8" } }
              }
            }
            """;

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
    void aFirstBuildAndOneThatAddsGoAheadButOneThatForgetsItsSettingsStops(@TempDir Path folder) throws IOException {
        Build build = new Build(folder);
        build.check("_DOMAIN=apps.example.com", "_DNS_ZONE=example", "_AUTH=oidc", "_USERS=domain:example.com")
                .orFail();
        String test = Files.readString(Terraform.SOURCE.resolve("tests/custom_domain.tftest.hcl"));
        terraform.add("given/builds.tftest.hcl", test.substring(0, test.indexOf("\nvariables {")) + LATER_BUILDS);

        List<String> plans = Terraform.part(
                        terraform.test(
                                "-test-directory=given",
                                "-var-file=" + Terraform.SOURCE.resolve("site.auto.tfvars.example"),
                                "-var-file=" + folder.resolve("inputs.tfvars.json")),
                        "test_plan")
                .map(JsonNode::toString)
                .toList();

        assertThat(build.plan(plans.get(0), "_APPS=webrtc-desktop").orFail()).isEmpty();
        assertThat(build.plan(plans.get(1)).orFail()).isEmpty();
        assertThat(build.plan(plans.get(2)).complaint())
                .contains(
                        "move the launcher from https://apps.example.com to https://pod-broker.endpoints.",
                        "sign users in by IAP, and no longer by https://accounts.google.com",
                        "drop the list of users: domain:example.com",
                        "delete the node pool fenced",
                        "take the node pool tier1 out of europe-west4-b",
                        "delete the DNS record *.apps.example.com. A",
                        "delete the certificate of notebooks.example.com",
                        "remove Cloud Armor",
                        "remove TURN",
                        "delete the account broker-user");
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

package dev.podbroker.gke;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.store.Json;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** The steps that need no cluster. */
class StepsTest {
    private static final String OUTPUTS = """
            {"url": {"value": "https://apps.example.com"},
             "cluster": {"value": {"location": "europe-west4"}},
             "repositories": {"value": {"apps": "registry.example/apps"}},
             "helm_values": {"value": {"image": {"repository": "registry.example/broker"}}},
             "certificates": {"value": {"apps.example.com": "launcher", "*.apps.example.com": "sessions"}},
             "dns_records_to_create": {"value": [{"name": "apps.example.com.", "type": "A", "data": "203.0.113.10"}]}}
            """;
    private static final String CONNECT = "\"container clusters get-credentials \"*) ;;\n";
    private static final String PROGRAMMED =
            "{\"status\": {\"conditions\": [{\"type\": \"Programmed\", \"status\": \"True\"}]}}";

    private Build build;

    @BeforeEach
    void prepare(@TempDir Path folder) {
        build = new Build(folder);
        build.write("outputs.json", OUTPUTS);
        build.write("state.json", OUTPUTS);
        build.write("plan.json", "{}");
        build.replace("tofu", """
                *" show -json "*) echo {} ;;
                *" output -json") cat "$GKE_WORK/state.json" ;;
                *" init "* | *" plan "* | *" apply "* | *" destroy "*) ;;
                """);
        build.write("gateway.json", PROGRAMMED);
        build.write("policies.json", "{\"items\": [{\"kind\": \"HealthCheckPolicy\"}]}");
        build.replace("kubectl", """
                *" get gateways."*) cat "$GKE_WORK/gateway.json" ;;
                *" get healthcheckpolicies."*) cat "$GKE_WORK/policies.json" ;;
                *" patch "* | *" delete "*) ;;
                """);
        build.replace("java", "*) echo The doctor was here. ;;");
    }

    private List<String> terraformCommands() {
        return build.calls().stream()
                .filter(call -> call.startsWith("tofu "))
                .map(call -> call.replaceFirst(".*infra/terraform (\\w+).*", "$1"))
                .toList();
    }

    @Test
    void substitutionsBecomeTerraformsVariables() {
        String output = build.check("_ADMIN=ada@example.com  o'neil@example.com", "_USERS=domain:example.com")
                .orFail();

        JsonNode variables = Json.parse(build.read("inputs.tfvars.json"), JsonNode.class);
        assertThat(variables.path("admins")).hasToString("[\"ada@example.com\",\"o'neil@example.com\"]");
        assertThat(variables.path("users")).hasToString("[\"domain:example.com\"]");
        assertThat(variables.path("oauth_client_id").asString()).isEqualTo("demo-client");
        assertThat(output + variables + build.read("inputs.sh")).doesNotContain(Build.CLIENT_SECRET);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "_ACTION=delete",
                "_REGION=",
                "_REGION=europe-west4-b",
                "_ADMIN=",
                "_ADMIN=ada\"@example.com",
                "_DOMAIN=https://apps.example.com",
                "_DNS_ZONE=example.com",
                "_AUTH=header",
                "_USERS=allUsers",
                "_OIDC_ISSUER=http://id.example.com",
                "_APPS=sketchpad chess",
                "_TEST=no"
            })
    void aBadSubstitutionIsNamedBeforeAnythingIsCalled(String substitution) {
        assertThat(build.check(substitution).complaint())
                .startsWith("error: " + substitution.split("=", 2)[0]);
        assertThat(build.calls()).isEmpty();
    }

    @Test
    void aProjectWithoutSecretsIsSentToTheBootstrap() {
        build.replace("gcloud", "secrets*) exit 1 ;;");

        assertThat(build.check().complaint()).contains("run infra/gke/bootstrap demo-project europe-west4");
    }

    @Test
    void aPlanOnlyReads() {
        build.check("_ACTION=plan").orFail();
        build.write("calls", "");

        BuildFile.read(BuildFile.MAIN).steps().stream()
                .skip(2)
                .forEach(step -> build.step(step.path("id").asString()).orFail());

        assertThat(terraformCommands()).containsExactly("init", "plan", "show");
        assertThat(build.calls()).hasSize(3).element(1).asString().contains("-lock=false");
    }

    @Test
    void anApplyPrintsTheRecordsAndDestroysNothing() {
        build.check("_DOMAIN=apps.example.com").orFail();

        build.step("plan").orFail();
        assertThat(build.step("provision").orFail()).contains("apps.example.com. A 203.0.113.10");
        build.step("destroy").orFail();

        assertThat(terraformCommands()).containsExactly("init", "plan", "show", "apply", "output");
    }

    @Test
    void theClusterLetsGoOfCloudArmorAndTurnBeforeTerraformDeletesThem() {
        build.write("plan.json", """
                {"resource_changes": [{"type": "google_compute_security_policy", "change": {"actions": ["delete"]}},
                                      {"type": "google_compute_address", "change": {"actions": ["delete"]}}]}
                """);
        build.google(CONNECT + """
                "compute backend-services list "*) grep -qF '"securityPolicy": ""' "$GKE_WORK/calls" || echo in-use ;;
                "compute addresses list "*) grep -q "delete service" "$GKE_WORK/calls" || echo in-use ;;
                """);
        build.set("GKE_PATIENCE", "0");
        build.check("_DOMAIN=apps.example.com").orFail();

        build.step("provision").orFail();

        assertThat(build.read("calls"))
                .containsSubsequence(
                        "\"securityPolicy\": \"\"",
                        "backend-services list",
                        "\"securityPolicy\": null",
                        "delete service pod-broker-turn pod-broker-turn-tcp",
                        "addresses list",
                        " apply ");

        // As after a build that failed before it made the cluster.
        build.google("compute*) ;;");
        build.write("calls", "");
        build.step("provision").orFail();
        assertThat(build.calls()).noneMatch(call -> call.startsWith("kubectl"));
    }

    @Test
    void destroyingNeedsTheProjectsNameAndSaysWhatBecomesOfHomes() {
        assertThat(build.check("_ACTION=destroy", "_CONFIRM=yes").complaint())
                .contains("homes are not deleted", "nothing was deleted");
        assertThat(build.step("destroy").complaint()).contains("run infra/gke/check first");
        assertThat(build.calls()).isEmpty();
    }

    @Test
    void aDestroyThatWasCutShortGoesOnWithoutTheCluster() {
        build.google("\"container clusters list\"*) ;;");
        build.check("_ACTION=destroy", "_CONFIRM=demo-project").orFail();

        assertThat(build.step("destroy").orFail()).contains("gcloud compute disks list");
        assertThat(terraformCommands()).endsWith("destroy");
    }

    @Test
    void aDestroyInAnotherRegionIsRefused() {
        build.google("\"container clusters list\"*) ;;");
        build.check("_ACTION=destroy", "_CONFIRM=demo-project", "_REGION=us-east1")
                .orFail();

        assertThat(build.step("destroy").complaint()).contains("the cluster is in europe-west4");
        assertThat(terraformCommands()).doesNotContain("destroy");
    }

    @Test
    void aClusterThatIsBusyIsKeptAndOneThatIsBrokenIsDestroyed() {
        build.check("_ACTION=destroy", "_CONFIRM=demo-project").orFail();

        build.google("\"container clusters list\"*) echo PROVISIONING ;;");
        assertThat(build.step("destroy").complaint()).contains("nothing was deleted", "PROVISIONING");
        assertThat(terraformCommands()).doesNotContain("destroy");

        build.google("\"container clusters list\"*) echo ERROR ;;");
        assertThat(build.step("destroy").orFail()).contains("the homes cannot be listed");
        assertThat(terraformCommands()).endsWith("destroy");
    }

    @Test
    void onlyImagesThatTheRegistryLacksAreBuilt() {
        build.replace("docker", """
                "manifest inspect "*/terminal:*) ;;
                "manifest inspect "*) exit 1 ;;
                build* | push*) ;;
                """);
        build.check("_APPS=sketchpad terminal jupyterlab").orFail();
        build.step("provision").orFail();

        build.step("push-apps").orFail();

        assertThat(build.calls())
                .filteredOn(call -> call.startsWith("docker push"))
                .singleElement()
                .asString()
                .matches("docker push registry.example/apps/sketchpad:[0-9a-f]{16}");
    }

    @Test
    void theLinkComesOnceEveryCertificateIsActive() {
        build.google(CONNECT + """
                *"describe launcher"*) echo ACTIVE ;;
                *"describe sessions"*) (($(grep -c sessions "$GKE_WORK/calls") < 3)) && echo PROVISIONING || echo ACTIVE ;;
                """);
        build.check().orFail();

        assertThat(build.step("finish").orFail())
                .endsWith("The doctor was here.\nThe launcher is at https://apps.example.com\n");
        assertThat(build.calls())
                .filteredOn(call -> call.contains("describe sessions"))
                .hasSize(3);
    }

    @Test
    void aCertificateThatWaitsOnDnsIsNamedAndOneThatFailedEndsTheBuild() {
        build.set("GKE_PATIENCE", "0");
        build.check().orFail();

        build.google(CONNECT + "*\"describe launcher\"*) echo ACTIVE ;; *describe*) echo PROVISIONING ;;");
        assertThat(build.step("finish").orFail())
                .contains("203.0.113.10", "no certificate yet for: *.apps.example.com\n");

        build.google(CONNECT + "*describe*) echo FAILED ;;");
        assertThat(build.step("finish").complaint()).contains("no certificate was issued for apps.example.com");
    }

    @Test
    void noLinkIsPrintedWhileGkeRefusesTheGatewayOrAPolicy() {
        build.set("GKE_PATIENCE", "0");
        build.google(CONNECT + "*describe*) echo ACTIVE ;;");
        build.check().orFail();

        build.write("gateway.json", "{}");
        assertThat(build.step("finish").complaint()).contains("Gateway: no answer from GKE");

        build.write("gateway.json", PROGRAMMED.replace("\"True\"", "\"False\", \"message\": \"address in use\""));
        assertThat(build.step("finish").complaint()).contains("Gateway: address in use");

        build.write("gateway.json", PROGRAMMED);
        build.write("policies.json", """
                {"items": [{"kind": "GCPBackendPolicy",
                            "status": {"conditions": [{"type": "Attached", "status": "False", "message": "no Secret"}]}}]}
                """);
        assertThat(build.step("finish").complaint())
                .contains("GCPBackendPolicy: no Secret")
                .doesNotContain("The launcher is at");
    }
}

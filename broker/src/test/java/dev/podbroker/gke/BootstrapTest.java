package dev.podbroker.gke;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class BootstrapTest {
    static final String NEW_PROJECT = """
            *" describe "*) exit 1 ;;
            "storage buckets list"*) echo listed ;;
            "secrets versions add"*) cat >"$GKE_WORK/$4" ;;
            *) ;;
            """;

    private Build build;

    @BeforeEach
    void prepare(@TempDir Path folder) {
        build = new Build(folder);
    }

    @Test
    void secretsGoToSecretManagerAndIntoNoArgumentOrOutput() {
        build.google(NEW_PROJECT);

        String output = build.bootstrap("my-client\nmy-secret\n").orFail();

        assertThat(build.read("pod-broker-oauth-client-id")).isEqualTo("my-client");
        assertThat(build.read("pod-broker-oauth-client-secret")).isEqualTo("my-secret");
        assertThat(build.read("pod-broker-turn-secret")).matches("[0-9a-f]{64}");
        assertThat(output + build.calls()).doesNotContain("my-secret", build.read("pod-broker-turn-secret"));
    }

    @Test
    void theAccountThatTheBuildNamesIsMadeAndIsNoOwnerOrEditor() {
        build.google(NEW_PROJECT);
        JsonNode file = BuildFile.read(BuildFile.MAIN).tree();

        build.bootstrap("my-client\nmy-secret\n").orFail();

        String account = file.path("serviceAccount").asString().replaceFirst(".*/", "");
        String bucket = file.path("logsBucket").asString().replace("/logs", "");
        assertThat(build.calls())
                .anyMatch(
                        call -> call.startsWith("gcloud iam service-accounts create " + account.split("@", 2)[0] + " "))
                .anyMatch(call -> call.contains("buckets create " + bucket.replace("${PROJECT_ID}", BuildFile.PROJECT)))
                .filteredOn(call -> call.contains("add-iam-policy-binding"))
                .isNotEmpty()
                .allMatch(call -> call.contains(account.replace("${PROJECT_ID}", BuildFile.PROJECT)))
                .noneMatch(call -> call.contains("roles/owner") || call.contains("roles/editor"));
    }

    @Test
    void aSecondRunAsksForNothingAndCreatesNothing() {
        build.google("\"storage buckets list\"*) echo listed ;; *) ;;");

        build.bootstrap("").orFail();

        assertThat(build.calls()).noneMatch(call -> call.contains(" create ") || call.contains("versions add"));
    }

    @Test
    void withoutAClientNothingIsStored() {
        build.google(NEW_PROJECT);

        assertThat(build.bootstrap("my-client\n").complaint()).contains("an OAuth client's id and secret are needed");
        assertThat(build.calls()).noneMatch(call -> call.contains(" create "));
    }

    @Test
    void aStrangersBucketIsNotUsedForTheState() {
        build.google("*) ;;");

        assertThat(build.bootstrap("").complaint())
                .contains("demo-project-pod-broker-state belongs to another project");
    }
}

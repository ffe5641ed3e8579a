package dev.podbroker.gke;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.testing.Prerequisites;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What stops a build before it changes anything. {@link TerraformIT} tries it with a plan that tofu made. */
class PlanTest {
    private static final String NEW_CLUSTER = """
            {"resource_changes": [{"type": "google_container_cluster", "action_reason": "%s",
                                   "change": {"actions": ["delete", "create"], "before": {"location": "us-east1"}}}]}
            """;

    private Build build;

    @BeforeEach
    void prepare(@TempDir Path folder) {
        build = new Build(folder);
    }

    @Test
    void noBuildReplacesTheClusterEvenIfConfirmed() {
        assertThat(build.plan(NEW_CLUSTER.formatted("replace_because_cannot_update"), "_CONFIRM=demo-project")
                        .complaint())
                .contains("replace the cluster in us-east1", "nothing was changed", "_ACTION=destroy");
    }

    @Test
    void noBuildMovesTheBrokerToAnotherNamespace() {
        String plan = """
                {"output_changes": {"cluster": {"actions": ["update"], "before": {"namespace": "a"}, "after": {"namespace": "b"}}}}
                """;

        assertThat(build.plan(plan, "_CONFIRM=demo-project").complaint()).contains("from the namespace a to b");
    }

    @Test
    void aClusterWhoseCreationFailedIsMadeAgainUnasked() {
        assertThat(build.plan(NEW_CLUSTER.formatted("replace_because_tainted")).orFail())
                .isEmpty();
    }

    @Test
    void aLossNeedsTheProjectsNameAndAMerePlanSaysSo() {
        String plan = """
                {"output_changes": {"url": {"actions": ["update"], "before": "https://old", "after": "https://new"}}}
                """;
        String loss = "move the launcher from https://old to https://new";

        assertThat(build.plan(plan, "_CONFIRM=yes").complaint()).contains(loss, "nothing was changed");
        assertThat(build.plan(plan, "_ACTION=plan").orFail()).contains(loss, "add _CONFIRM");
        build.plan(plan, "_CONFIRM=demo-project").orFail();
    }

    @Test
    void anAppNeedsItsTierToBeOn() {
        String plan = "{\"output_changes\": {\"node_tiers\": {\"after\": [\"%s\"]}}}";

        assertThat(build.plan(plan.formatted("gpu-cos"), "_APPS=terminal webrtc-desktop")
                        .complaint())
                .contains("webrtc-desktop runs on the tier gpu, which is off");
        build.plan(plan.formatted("gpu"), "_APPS=terminal webrtc-desktop").orFail();
    }

    @Test
    void aMisspeltValueOfTheChartIsNamedBeforeTerraformRuns() {
        Prerequisites.program("helm");

        build.write("site-values.yaml", "selkies: {enable: true}");
        assertThat(build.plan("{}").complaint()).contains("'enable'", "the chart does not take");
        assertThat(build.calls()).noneMatch(call -> call.startsWith("tofu"));

        // Alone, these would not do. Terraform's values bring the url.
        build.write("site-values.yaml", "{selkies: {enabled: true}, tls: {secrets: [pod-broker-tls]}}");
        build.plan("{}").orFail();
    }
}

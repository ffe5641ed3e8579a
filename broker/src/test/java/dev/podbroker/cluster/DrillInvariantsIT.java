package dev.podbroker.cluster;

import static dev.podbroker.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The drills' checker finds each breach, where no broker runs to mend it. */
class DrillInvariantsIT {
    private static final String POD = """
            ---
            apiVersion: v1
            kind: Pod
            metadata:
              name: %s
              namespace: PLACE
              labels: {app.broker/broker: BROKER, app.kubernetes.io/instance: web-ada}
              annotations: {app.broker/user: %s}
            spec: {nodeSelector: {no-such: node}, containers: [{name: app, image: "none:1"}]}
            """;

    private static final String BESIDE = """
            ---
            apiVersion: v1
            kind: PersistentVolumeClaim
            metadata: {name: home, namespace: PLACE, labels: {app.broker/broker: BROKER}}
            spec: {accessModes: [ReadWriteOnce], storageClassName: "", resources: {requests: {storage: 1Gi}}}
            ---
            apiVersion: v1
            kind: Secret
            metadata: {name: left, namespace: PLACE, labels: {app.broker/broker: BROKER, app.broker/companion: "true"}}
            """;

    private final Installation installation = new Installation();
    private final String place = ClusterFixture.unique("user");

    @Test
    void eachKindOfBreachIsReported() {
        try (DrillInvariants invariants = new DrillInvariants(installation)) {
            apply("{apiVersion: v1, kind: Namespace, metadata: {name: PLACE, labels: {app.broker/broker: BROKER}}}");
            eventually()
                    .until(() -> installation
                                    .cluster
                                    .admin()
                                    .serviceAccounts()
                                    .inNamespace(place)
                                    .withName("default")
                                    .get()
                            != null);
            invariants.check();

            apply(POD.formatted("one", "ada") + POD.formatted("two", "ada") + BESIDE);
            apply(POD.formatted("one", "bob"));
            installation.apply(ClusterFixture.web("web", "", "warmPool: {size: 1}") + "---\n"
                    + ClusterFixture.session("waits", "web", "ada@example.com", "") + "---\n"
                    + ClusterFixture.session("runs", "web", "bob@example.com", ""));
            installation.kubectl(
                    "patch",
                    "bauc",
                    "runs",
                    "--subresource=status",
                    "--type=merge",
                    "-p",
                    "{\"status\": {\"phase\": \"Running\"}}");
            assertThat(invariants.leftovers())
                    .map(line -> line.replace(place + "/", "").split(" is ", -1)[0])
                    .containsExactlyInAnyOrder(
                            "orphan: pod one",
                            "orphan: pod two",
                            "orphan: secret left",
                            "unsettled: waits",
                            "no pod: runs",
                            "wrong size: pool-web has 0 spares");

            // What is over by the time of the check still counts.
            installation.kubectl("delete", "bauc,bac", "--all");
            installation
                    .cluster
                    .kubectl("", "delete", "-n", place, "pods,secrets", "--all")
                    .orFail();
            assertThatThrownBy(invariants::check)
                    .hasMessageContainingAll("two pods: web-ada", "was ada's, and is bob's");

            installation
                    .cluster
                    .kubectl("", "delete", "-n", place, "pvc", "home", "--wait=false")
                    .orFail();
            List<String> seen = new ArrayList<>();
            eventually().until(() -> seen.addAll(invariants.takeBreaches()));
            assertThat(seen).contains("lost home: " + place + "/home");
        } finally {
            installation.remove();
        }
    }

    private void apply(String yaml) {
        installation
                .cluster
                .kubectl(yaml.replace("PLACE", place).replace("BROKER", installation.namespace), "apply", "-f", "-")
                .orFail();
    }
}

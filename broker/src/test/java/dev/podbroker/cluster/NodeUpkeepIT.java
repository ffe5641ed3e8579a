package dev.podbroker.cluster;

import static dev.podbroker.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.kubernetes.Clients;
import dev.podbroker.kubernetes.KubernetesBackend;
import dev.podbroker.kubernetes.SessionObjects;
import dev.podbroker.session.Backend;
import dev.podbroker.settings.BrokerSettings;
import dev.podbroker.settings.NodeSettings;
import dev.podbroker.settings.NodeSettings.PrePull;
import dev.podbroker.store.Subscription;
import io.fabric8.kubernetes.client.Config;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The objects that ready nodes, kept by a back end in this JVM whose clock the test sets. No node fits their pods. */
class NodeUpkeepIT {
    private static final String TIERS = """
            nodeTiers:
              - name: own
                nodeLabel: no-such-node
                resources: {requests: {cpu: 1}}
                placeholders: {schedule: {timeZone: UTC, windows: [{from: "08:45", to: "09:15", size: 2}]}}
            """;

    private volatile Instant now = Instant.parse("2026-01-05T08:44:59Z");
    private Installation installation;

    @AfterEach
    void remove() {
        if (installation != null) {
            installation.remove();
        }
    }

    @Test
    void timeAloneOpensAWindowARefusedObjectHoldsUpNoOtherAndTurningPullsOffWithdrawsThem() {
        installation = new Installation();
        installation.apply(
                ClusterFixture.web("a-refused", "", TIERS + "podTemplate: {spec: {nodeSelector: {a: no label}}}"));
        installation.apply(ClusterFixture.web("class", "", TIERS));

        whileLeading(PrePull.TIERS, () -> {
            eventually().until(() -> listed("daemonsets", "kind"), "DaemonSet"::equals);
            eventually().until(() -> listed("deployments", "spec.replicas"), "0"::equals);
            now = now.plusSeconds(1);
            eventually().until(() -> listed("deployments", "spec.replicas"), "2"::equals);

            // The other app's objects show that the broken edit before it has been looked at.
            String kept = listed("deployments", "metadata.uid");
            installation.apply(ClusterFixture.web("class", "", TIERS + "userParams: [{name: slip, regexp: '('}]"));
            installation.apply(ClusterFixture.web("other", "", TIERS));
            eventually().until(() -> listed("deployments", "spec.replicas"), "2 2"::equals);
            installation.apply(ClusterFixture.web("class", "", TIERS));
            installation.kubectl("delete", "bac", "other");
            eventually().until(() -> listed("deployments", "metadata.uid"), kept::equals);
        });
        String placeholders = listed("deployments", "metadata.uid");

        whileLeading(PrePull.NONE, () -> eventually().until(() -> listed("daemonsets", "kind"), String::isEmpty));

        assertThat(listed("deployments", "metadata.uid")).isEqualTo(placeholders);
    }

    private String listed(String kind, String field) {
        return installation.kubectl("get", kind, "-o", "jsonpath={.items[*]." + field + "}");
    }

    private void whileLeading(PrePull prePull, Runnable checks) {
        InstantSource time = () -> now;
        Config config = Config.fromKubeconfig(installation.kubeconfig("controller", installation.cluster.apiUrl()));
        try (Backend backend = new KubernetesBackend(
                Clients.connect(config),
                new SessionObjects(installation.namespace, BrokerSettings.Pods.DEFAULTS),
                new NodeSettings(prePull, Cluster.BUSYBOX + ":1"),
                true,
                time.withZone(ZoneOffset.UTC))) {
            backend.start();
            backend.ready().orTimeout(2, TimeUnit.MINUTES).join();
            Subscription term = backend.workloads().lead();
            try (term) {
                checks.run();
            }
        }
    }
}

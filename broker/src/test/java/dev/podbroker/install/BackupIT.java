package dev.podbroker.install;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.podbroker.cluster.BareApiServer;
import dev.podbroker.settings.SettingsException;
import dev.podbroker.store.Json;
import dev.podbroker.testing.ToolRun;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class BackupIT {
    private static final String STORED = """
            apiVersion: v1
            kind: List
            items:
              - apiVersion: v1
                kind: Secret
                metadata:
                  name: pod-broker-keys
                  ownerReferences: [{apiVersion: bitnami.com/v1alpha1, kind: SealedSecret, name: keys, uid: a}]
                stringData: {instance-key: k}
              - apiVersion: v1
                kind: Secret
                metadata: {name: leaf, ownerReferences: [{apiVersion: v1, kind: Service, name: db, uid: b}]}
              - {apiVersion: v1, kind: Secret, metadata: {name: pod-broker-oidc, labels: {app.kubernetes.io/part-of: pod-broker}}}
              - {apiVersion: v1, kind: Secret, metadata: {name: release}, type: helm.sh/release.v1, stringData: {a: b}}
              - {apiVersion: v1, kind: ConfigMap, metadata: {name: roster}, data: {names: "zoë\\n010\\n", "on": "no"}}
              - {apiVersion: v1, kind: ConfigMap, metadata: {name: pod-broker-config, labels: {app.kubernetes.io/part-of: pod-broker}}}
              - apiVersion: gcp.solutions/v1
                kind: BrokerAppConfig
                metadata: {name: web, labels: {team: a}}
                spec: {defaultRepo: web, defaultTag: "1.0", container: {port: 80}, podTemplate: {spec: {x: [1, "1"]}}}
              - apiVersion: gcp.solutions/v1
                kind: BrokerUser
                metadata: {name: ada}
                spec: {user: ada@example.com, id: "0123456789", suspended: true}
              - apiVersion: gcp.solutions/v1
                kind: BrokerAppUserConfig
                metadata: {name: ada-web}
                spec: {appName: web, user: ada@example.com, state: Running, run: 7, deleteHome: old, params: {a: b}}
              - {apiVersion: v1, kind: Namespace, metadata: {name: user-a, annotations: {app.broker/user: a@example.com}}}
              - apiVersion: v1
                kind: Namespace
                metadata: {name: user-b, annotations: {app.broker/user: b@example.com}, labels: {app.broker/broker: other}}
            """;

    @Test
    void anEmptyClusterTakesABackupAndThenHoldsTheSameWithNothingRunning() {
        List<ObjectNode> saved;
        try (BareApiServer old = BareApiServer.start()) {
            Backup backup = new Backup(old.admin());
            assertThatThrownBy(() -> backup.read("ours"))
                    .isInstanceOf(SettingsException.class)
                    .hasMessageContaining("no namespace ours");
            assertThatThrownBy(() -> backup.read("default")).hasMessageContaining("has `podbroker install` been run?");
            old.install("ours");
            old.apply("ours", STORED);
            old.apply("ours", ToolRun.chartTemplates(List.of("settings.yaml", "tls-profile.yaml"), "ours", "url="));
            saved = backup.read("ours");
        }
        assertThat(saved)
                .map(object -> object.at("/metadata/name").asString())
                .containsExactly(
                        "ours",
                        "user-a",
                        "pod-broker-keys",
                        "pod-broker-oidc",
                        "pod-broker-config",
                        "roster",
                        "ada",
                        "web",
                        "ada-web");
        assertThat(saved.get(8).get("spec")).isEqualTo(Json.parse("""
                {"appName": "web", "user": "ada@example.com", "state": "Stopped", "params": {"a": "b"}}""", JsonNode.class));

        try (BareApiServer empty = BareApiServer.start()) {
            empty.install("ours");
            empty.kubectl(
                    Json.text(Map.of("apiVersion", "v1", "kind", "List", "items", saved)),
                    "apply",
                    "--server-side",
                    "-f",
                    "-");

            assertThat(new Backup(empty.admin()).read("ours")).isEqualTo(saved);
            assertThat(empty.kubectl(
                            "",
                            "get",
                            "-n",
                            "ours",
                            "cm/roster",
                            "bac/web",
                            "brokeruser/ada",
                            "-o",
                            "jsonpath={..names}{..x}{..id}"))
                    .isEqualTo("zoë\n010\n[1,\"1\"]0123456789");
        }
    }
}

package dev.podbroker.selkies.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.kubernetes.SessionObjects;
import dev.podbroker.settings.BrokerSettings;
import dev.podbroker.store.Json;
import dev.podbroker.testing.Samples;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

class FittingTest {
    private static final SessionObjects BROKER = new SessionObjects("broker", BrokerSettings.Pods.DEFAULTS);

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {podSelector: {}, policyTypes: [Ingress]}                | 1 | 0
            {podSelector: {}}                                        | 1 | 0
            {podSelector: {}, policyTypes: [Egress], egress: null}   | 0 | 1
            {podSelector: {}, egress: [{ports: [{port: 53}]}]}       | 1 | 2
            {policyTypes: [Ingress, Egress], ingress: [{from: []}]}  | 2 | 1
            """)
    void aPolicyAdmitsTheBrokerOnlyInTheDirectionsThatItRestricts(String spec, int ingress, int egress) {
        ObjectNode policy = fit("{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, spec: " + spec + "}");
        Fitting.openPolicy(policy, BROKER);

        assertThat(policy.at("/spec/ingress")).hasSize(ingress);
        assertThat(policy.at("/spec/egress")).hasSize(egress);
        if (ingress > 0) {
            assertThat(policy.at("/spec/ingress").get(ingress - 1).at("/from/0"))
                    .isEqualTo(Json.tree(BROKER.brokerPods()));
        }
        if (egress > 0) {
            assertThat(policy.at("/spec/egress")
                            .get(egress - 1)
                            .at("/ports/0/port")
                            .asInt())
                    .isEqualTo(8081);
        }
    }

    @Test
    void noStatefulSetMayDeleteItsHomesAndRepeatedKeysAreJoined() {
        ObjectNode set = fit("""
                apiVersion: apps/v1
                kind: StatefulSet
                spec:
                  persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete}
                  template:
                    spec:
                      hostAliases: [{ip: 127.0.0.1, hostnames: [a]}, {ip: 127.0.0.1, hostnames: [b]}]
                      containers:
                        - env: [{name: A, value: old}, {name: B, value: $(A)}, {name: A, value: new}]
                          ports: [{containerPort: 1}, {containerPort: 1, protocol: TCP}, {containerPort: 1, protocol: UDP}]
                """);

        assertThat(set.path("spec")).isEqualTo(Json.tree(Samples.yaml("""
                template:
                  spec:
                    hostAliases: [{ip: 127.0.0.1, hostnames: [a, b]}]
                    containers:
                      - env: [{name: A, value: new}, {name: B, value: $(A)}]
                        ports: [{containerPort: 1, protocol: TCP}, {containerPort: 1, protocol: UDP}]
                """)));
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            Role,    rbac.authorization.k8s.io/v1beta1, rbac.authorization.k8s.io/v1
            CronJob, batch/v1beta1,                     batch/v1
            Ingress, networking.k8s.io/v1beta1,         networking.k8s.io/v1beta1
            """)
    void aDroppedBetaVersionGivesWayOnlyToOneThatMeansTheSame(String kind, String written, String applied) {
        assertThat(fit("{apiVersion: " + written + ", kind: " + kind + "}")
                        .path("apiVersion")
                        .asString())
                .isEqualTo(applied);
    }

    private static ObjectNode fit(String yaml) {
        return Fitting.of(List.of((ObjectNode) Json.tree(Samples.yaml(yaml))), BROKER)
                .get(0);
    }
}

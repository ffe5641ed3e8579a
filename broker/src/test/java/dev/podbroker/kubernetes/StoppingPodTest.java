package dev.podbroker.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.catalog.Choices;
import dev.podbroker.catalog.Problem;
import dev.podbroker.session.Launch;
import dev.podbroker.settings.BrokerSettings;
import dev.podbroker.settings.Routing;
import dev.podbroker.store.Json;
import dev.podbroker.testing.Prerequisites;
import dev.podbroker.testing.Samples;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyEgressRule;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyPort;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** What a pod is given so that it can sleep and stop well. */
class StoppingPodTest {
    private static final String HOOK = "shutdownHooks: [{command: sync}]\n";

    @Test
    void hooksAddTheirLimitToTheGracePeriodAndKeepTheRestOfALifecycle() {
        JsonNode spec = SessionPodTest.pod(HOOK + """
                shutdownTimeout: 2m
                podTemplate:
                  spec:
                    terminationGracePeriodSeconds: 5
                    containers: [{name: app, lifecycle: {postStart: {exec: {command: [date]}}}}]
                """).path("spec");

        assertThat(spec.path("terminationGracePeriodSeconds").asInt()).isEqualTo(125);
        assertThat(spec.at("/containers/0/lifecycle").propertyNames())
                .containsExactlyInAnyOrder("postStart", "preStop");
        assertThat(spec.path("volumes")).isEmpty();
        assertThat(SessionPodTest.pod("").at("/spec/containers/0").has("lifecycle"))
                .isFalse();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "shutdownHooks: [{container: db, command: sync}]",
                "shutdownHooks: [{container: db, command: sync}]\npodTemplate: {spec: {initContainers: [{name: db}]}}",
                HOOK + "podTemplate: {spec: {containers: [{name: app, lifecycle: {preStop: {sleep: {seconds: 1}}}}]}}"
            })
    void aHookThatCouldNotRunIsReported(String yaml) {
        assertThat(ClusterRules.check(Samples.app(Samples.WEB + yaml).spec()))
                .extracting(Problem::field)
                .containsExactly("spec.shutdownHooks[0].container");
    }

    @ParameterizedTest
    @ValueSource(strings = {"none", "listed", "internet"})
    void underEveryEgressModeAPodMayReachThePortForPodsAndNoOtherOfTheBrokers(String mode) {
        SessionObjects objects = new SessionObjects("broker", BrokerSettings.Pods.DEFAULTS);
        Launch launch = Samples.launch(Samples.WEB + "egress: {mode: " + mode + "}", Choices.NONE, Routing.HOST);

        assertThat(objects.egressPolicy(launch).getSpec().getEgress())
                .filteredOn(rule -> rule.getTo().contains(objects.brokerPods()))
                .flatExtracting(NetworkPolicyEgressRule::getPorts)
                .containsExactly(new NetworkPolicyPort(null, new IntOrString(8081), "TCP"));
        assertThat(objects.pod(launch, List.of())
                        .getSpec()
                        .getContainers()
                        .get(0)
                        .getEnv())
                .contains(new EnvVar("BROKER_POD_API", "http://pod-broker.broker.svc:8081", null));
    }

    @Test
    void jupyterLabsPodCarriesTheSameSettingsAsLocalModeReads() throws IOException {
        Path folder = Prerequisites.checkout().resolve("apps/jupyterlab");
        JsonNode app = Json.tree(Samples.yaml(Files.readString(folder.resolve("app.yaml"))));

        assertThat(app.at("/spec/podTemplate/metadata/annotations")
                        .path("app.broker/real-use")
                        .asString())
                .isEqualTo(Files.readString(folder.resolve("real_use.py")));
    }
}

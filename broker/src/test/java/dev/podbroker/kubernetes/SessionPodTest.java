package dev.podbroker.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.catalog.Choices;
import dev.podbroker.session.Launch;
import dev.podbroker.settings.BrokerSettings;
import dev.podbroker.settings.Routing;
import dev.podbroker.store.Json;
import dev.podbroker.testing.Samples;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class SessionPodTest {

    @Test
    void aTierGivesSelectorTolerationsAndResourcesAndATemplateCannotLoseThem() {
        JsonNode spec = pod("""
                nodeTiers: [{name: gpu, nodeLabel: t4, resources: {requests: {cpu: 1, nvidia.com/gpu: 1}}}]
                podTemplate: {spec: {nodeSelector: {disk: ssd}, tolerations: [{key: spot, operator: Exists}]}}
                """).path("spec");

        assertIs(spec.path("nodeSelector"), "{app.broker/tier: t4, disk: ssd}");
        assertIs(spec.at("/tolerations/0"), "{key: app.broker/tier, operator: Equal, value: t4, effect: NoSchedule}");
        assertThat(spec.path("tolerations").findValuesAsString("key"))
                .containsExactly("app.broker/tier", "nvidia.com/gpu", "spot");
        assertIs(spec.at("/containers/0/resources"), """
                requests: {cpu: "1", nvidia.com/gpu: "1", ephemeral-storage: 64Mi}
                limits: {nvidia.com/gpu: "1", ephemeral-storage: 10Gi}
                """);
    }

    @Test
    void theKubeletGivesAnAppAMomentBeforeItsFirstProbe() {
        JsonNode probe = pod("displayName: Any").at("/spec/containers/0/readinessProbe");

        assertThat(probe.path("initialDelaySeconds").asInt(0)).isPositive();
    }

    @Test
    void theScratchLimitNeverFallsBelowWhatTheTierAsksFor() {
        JsonNode pod = pod("nodeTiers: [{name: big, resources: {requests: {ephemeral-storage: 50Gi}}}]");

        assertThat(pod.at("/spec/containers/0/resources/limits/ephemeral-storage")
                        .asString())
                .isEqualTo("50Gi");
    }

    @Test
    void aTemplateMergesByNameRemovesByNullAndItsSidecarsGetTheSafeDefaults() {
        JsonNode spec = pod("""
                home: {}
                podTemplate:
                  spec:
                    securityContext: {fsGroup: null, runAsUser: 5}
                    volumes: [{name: home, nfs: {server: files, path: /}}]
                    containers:
                      - {name: helper, image: helper}
                      - {name: dind, image: dind, securityContext: {privileged: true}}
                      - {name: app, workingDir: /data, env: [{name: EXTRA, value: x}], readinessProbe: {exec: {command: ["true"]}}}
                """).path("spec");

        assertThat(spec.path("containers")
                        .valueStream()
                        .map(container -> container.path("name").asString()))
                .containsExactly("app", "helper", "dind");
        assertThat(spec.at("/containers/0/env").findValuesAsString("name")).contains("BROKER_USER", "EXTRA");
        assertIs(spec.at("/containers/0/readinessProbe"), "exec: {command: ['true']}");
        assertIs(spec.at("/volumes/0"), "{name: home, nfs: {server: files, path: /}}");
        assertThat(spec.path("securityContext").propertyNames())
                .contains("seccompProfile", "runAsUser")
                .doesNotContain("fsGroup");
        assertIs(spec.at("/containers/1/securityContext"), "allowPrivilegeEscalation: false");
        assertIs(spec.at("/containers/2/securityContext"), "privileged: true");
    }

    @Test
    void aTemplateCannotMoveThePodOrChangeWhatItIsKnownBy() {
        JsonNode metadata = pod("""
                podTemplate:
                  metadata:
                    name: other
                    namespace: kube-system
                    finalizers: [example.com/stuck]
                    labels: {team: science, app.broker/broker: other}
                    annotations: {app.broker/user: eve@example.com}
                """).path("metadata");

        assertThat(metadata.path("namespace").asString() + "/"
                        + metadata.path("name").asString())
                .isEqualTo("user-3ca93ad87e/web-3ca93ad87e");
        assertThat(metadata.has("finalizers")).isFalse();
        assertThat(Json.convert(metadata, ObjectMeta.class)).satisfies(own -> {
            assertThat(own.getLabels()).containsEntry("team", "science").containsEntry("app.broker/broker", "broker");
            assertThat(own.getAnnotations())
                    .containsEntry("app.broker/user", "ada@example.com")
                    .containsEntry("cluster-autoscaler.kubernetes.io/safe-to-evict", "false");
        });
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"web-3ca93ad87e", "web-3ca93ad87e-a9993e", "a-abcdef-3ca93ad87e", "a-0123456789-3ca93ad87e"})
    void aSessionsIdLeadsToItsNamespace(String id) {
        assertThat(Names.namespaceOfSession(id)).isEqualTo("user-3ca93ad87e");
    }

    static JsonNode pod(String more) {
        Launch launch = Samples.launch(Samples.WEB + more, Choices.NONE, Routing.HOST);
        return Json.tree(new SessionObjects("broker", BrokerSettings.Pods.DEFAULTS).pod(launch, List.of()));
    }

    private static void assertIs(JsonNode actual, String yaml) {
        assertThat(actual).isEqualTo(Json.tree(Samples.yaml(yaml)));
    }
}

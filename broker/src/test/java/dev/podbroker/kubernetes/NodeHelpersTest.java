package dev.podbroker.kubernetes;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.catalog.Choices;
import dev.podbroker.session.Launch;
import dev.podbroker.settings.BrokerSettings;
import dev.podbroker.settings.NodeSettings;
import dev.podbroker.settings.NodeSettings.PrePull;
import dev.podbroker.settings.Routing;
import dev.podbroker.store.Json;
import dev.podbroker.testing.Samples;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.api.model.Toleration;
import io.fabric8.kubernetes.api.model.apps.DaemonSet;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NodeHelpersTest {
    private static final SessionObjects OBJECTS = new SessionObjects("broker", BrokerSettings.Pods.DEFAULTS);
    private static final String TIERS = """
            nodeTiers:
              - {name: anywhere}
              - {name: one, nodeLabel: gpu, resources: {limits: {nvidia.com/gpu: 1}}}
              - {name: none, nodeLabel: gpu}
            """;
    private static final String CLASS = """
            nodeTiers:
              - {name: small}
              - name: Big one
                nodeLabel: gpu
                resources: {requests: {cpu: 4, nvidia.com/gpu: 1}}
                placeholders:
                  size: 1
                  schedule: {timeZone: Europe/Berlin, windows: [{days: [Mon], from: "08:45", to: "09:15", size: 30}]}
            """;
    private static final String TEMPLATE = """
            podTemplate:
              spec:
                runtimeClassName: gvisor
                nodeSelector: {disk: ssd}
                initContainers:
                  - {name: first, image: example.com/first, resources: {requests: {memory: 9Gi}}}
                  - {name: beside, image: example.com/first, restartPolicy: Always, resources: {requests: {cpu: 1}}}
                containers:
                  - {name: app, image: "example.com/other:2"}
                  - {name: sound, image: example.com/sound, resources: {requests: {cpu: 2}}}
                  - {name: baked, image: example.com/baked, imagePullPolicy: Never}
            """;

    @ParameterizedTest
    @CsvSource({"NONE, ''", "TIERS, gpu", "ALL, any gpu"})
    void theSettingPicksTheNodesAndTiersOnTheSameNodesShareAPuller(PrePull setting, String nodes) {
        assertThat(pullers(setting, TIERS).stream()
                        .map(puller -> podOf(puller).getNodeSelector().getOrDefault(Names.TIER_LABEL, "any"))
                        .collect(Collectors.joining(" ")))
                .isEqualTo(nodes);
    }

    @Test
    void eachImageThatASessionWouldPullHasAPullerOfItsOwn() {
        List<DaemonSet> pullers = pullers(PrePull.ALL, TEMPLATE);

        assertThat(pullers)
                .map(puller -> podOf(puller).getContainers().get(0).getImage())
                .containsExactly("example.com/other:2", "example.com/sound", "example.com/first");
        assertThat(pullers).map(puller -> puller.getMetadata().getName()).doesNotHaveDuplicates();
        assertThat(podOf(pullers.get(0)).getNodeSelector()).isEqualTo(Map.of("disk", "ssd"));
    }

    @Test
    void aPullerTakesNoGpuAndIsNoneOfTheBrokersOwnPods() {
        DaemonSet puller = pullers(PrePull.TIERS, TIERS).get(0);

        assertThat(Json.text(puller.getSpec().getTemplate()))
                .doesNotContain("nvidia.com/gpu", "hostPath", Names.APP_LABEL, Names.BROKER_LABEL);
        assertThat(podOf(puller).getAutomountServiceAccountToken()).isFalse();
        assertThat(podOf(puller).getTolerations())
                .containsExactly(new Toleration("NoSchedule", null, "Exists", null, null));
    }

    @Test
    void anImageOfAnyLengthGivesANameThatIsALabel() {
        String image = "example.com/" + "Long_".repeat(30) + "@sha256:" + "0".repeat(64);

        assertThat(pullers(PrePull.ALL, "podTemplate: {spec: {containers: [{name: app, image: " + image + "}]}}"))
                .singleElement()
                .satisfies(
                        puller -> assertThat(puller.getMetadata().getName()).matches("[a-z][-a-z0-9]{0,61}[a-z0-9]"));
    }

    @Test
    void aPlaceholderIsPlacedAndSizedAsASessionIs() {
        PodSpec placeholder = placeholder(CLASS + TEMPLATE, Instant.EPOCH)
                .getSpec()
                .getTemplate()
                .getSpec();
        Launch launch = Samples.launch(
                Samples.WEB + CLASS + TEMPLATE, new Choices("Big one", null, null, Map.of()), Routing.HOST);
        PodSpec session = OBJECTS.pod(launch, List.of()).getSpec();

        assertThat(placeholder.getNodeSelector()).hasSize(2).isEqualTo(session.getNodeSelector());
        assertThat(placeholder.getTolerations()).hasSize(2).isEqualTo(session.getTolerations());
        assertThat(placeholder.getRuntimeClassName()).isEqualTo("gvisor");
        assertThat(sizes(placeholder)).isEqualTo(sizes(session));
        assertThat(Json.text(placeholder)).doesNotContain("example.com/");
    }

    @ParameterizedTest
    @CsvSource({"2026-01-05T07:44:59Z, 1", "2026-01-05T07:45:00Z, 30", "2026-01-05T08:15:00Z, 1"})
    void placeholdersFollowTheirScheduleWithoutBeingReplaced(Instant time, int replicas) {
        Deployment now = placeholder(CLASS, time);

        assertThat(now.getSpec().getReplicas()).isEqualTo(replicas);
        assertThat(now.getSpec().getTemplate())
                .isEqualTo(placeholder(CLASS, Instant.EPOCH).getSpec().getTemplate());
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            size: 30                                     ; size: 1001    ; placeholders: every size must be
            Europe/Berlin                                ; Berlin        ; placeholders.schedule.timeZone: 'Berlin'
            {requests: {cpu: 4, nvidia.com/gpu: 1}}      ; {}            ; placeholders: keeps no room
            """)
    void unsoundPlaceholdersAreTheAppsFault(String sound, String unsound, String cause) {
        assertThat(Samples.app(Samples.WEB + CLASS.replace(sound, unsound))
                        .fault()
                        .orElseThrow()
                        .message())
                .startsWith("spec.nodeTiers[1]." + cause);
    }

    private static List<String> sizes(PodSpec pod) {
        return Stream.concat(pod.getInitContainers().stream(), pod.getContainers().stream())
                .map(each -> each.getRestartPolicy()
                        + Json.text(requireNonNullElse(each.getResources(), new ResourceRequirements())))
                .toList();
    }

    private static Deployment placeholder(String more, Instant time) {
        List<Deployment> all = new Placeholders(OBJECTS, new NodeSettings(PrePull.NONE, "helper"))
                .of(Samples.app(Samples.WEB + more), List.of(), time);
        assertThat(all).hasSize(1);
        return all.get(0);
    }

    private static List<DaemonSet> pullers(PrePull setting, String more) {
        return new PrePullers(OBJECTS, new NodeSettings(setting, "helper"))
                .of(Samples.app(Samples.WEB + more), List.of());
    }

    private static PodSpec podOf(DaemonSet puller) {
        return puller.getSpec().getTemplate().getSpec();
    }
}

package dev.podbroker.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.session.Instance;
import dev.podbroker.session.Stamp;
import dev.podbroker.store.Json;
import dev.podbroker.testing.Samples;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodStatus;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The states that a one-node test cluster cannot be brought to show. */
class PodReaderTest {

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            {phase: Failed, reason: Evicted, message: low on disk, containerStatuses: [{name: app, state: {terminated: {exitCode: 137}}}]} ; LOST Evicted
            {phase: Failed, reason: OutOfcpu}                                                                       ; LOST Evicted
            {phase: Failed, containerStatuses: [{name: app, state: {terminated: {exitCode: 255, reason: Unknown}}}]} ; LOST Evicted
            {phase: Succeeded, conditions: [{type: DisruptionTarget, status: "True"}], containerStatuses: [{name: app, state: {terminated: {exitCode: 0}}}]} ; LOST Evicted
            {containerStatuses: [{name: app, state: {waiting: {reason: ErrImagePull, message: pull QPS exceeded}}}]} ; PENDING ImagePullFailed
            {containerStatuses: [{name: app, state: {waiting: {reason: ImagePullBackOff, message: Back-off pulling image "web"}}}]} ; PENDING ImagePullFailed
            {containerStatuses: [{name: app, state: {waiting: {reason: ImagePullBackOff, message: 'Back-off pulling image "web": not found'}}}]} ; FAILED ImagePullFailed
            {conditions: [{type: PodScheduled, status: "False", message: 'running PreBind plugin "VolumeBinding"'}]} ; PENDING WaitingForVolume
            {podIP: 10.0.0.7, conditions: [{type: Ready, status: "False"}, {type: ContainersReady, status: "True"}], containerStatuses: [{name: app, state: {running: {}}}]} ; STARTED NodeUnreachable
            {initContainerStatuses: [{name: setup, state: {terminated: {exitCode: 1}}}]}                             ; FAILED Crashed
            {initContainerStatuses: [{name: setup, state: {terminated: {exitCode: 0}}}]}                             ; PENDING Scheduling
            """)
    void aPodsStatusGivesAStateAndACause(String status, String expected) {
        Instance instance = PodReader.read(pod(status));

        assertThat(instance.state() + " " + instance.cause().reason()).isEqualTo(expected);
    }

    @Test
    void aSidecarThatCannotRestartLeavesTheAppRunning() {
        Pod pod = pod("""
                podIP: 10.0.0.7
                containerStatuses: [{name: app, state: {running: {}}}, {name: helper, state: {waiting: {reason: ErrImagePull}}}]
                """);
        pod.getSpec().setRestartPolicy("Always");

        assertThat(PodReader.read(pod).state()).isEqualTo(Instance.State.STARTED);
    }

    @Test
    void aPodInAnotherNamespaceOrWithoutOurStampIsNoInstance() {
        Pod elsewhere = pod("{}");
        elsewhere.getMetadata().setNamespace("default");
        Pod unstamped = pod("{}");
        unstamped.getMetadata().getAnnotations().put(Names.STAMP_ANNOTATION, "{\"user\": \"ada@example.com\"}");

        assertThat(PodReader.read(elsewhere)).isNull();
        assertThat(PodReader.read(unstamped)).isNull();
    }

    @Test
    void theStampOfRelease01StillReads() {
        Pod pod = pod("{podIP: 10.0.0.7, containerStatuses: [{name: app, state: {running: {}}}]}");
        pod.getMetadata().getAnnotations().put(Names.STAMP_ANNOTATION, """
                {"user": "ada@example.com", "app": "web", "resource": "mine", "run": 3, "revision": "r", "choices": "c",
                 "tier": "small", "nonce": "n", "serving": {"port": 81, "basePath": "/web/", "readinessPath": "up",
                 "launchPath": "lab", "headers": {"A": "$(BROKER_SECRET)"}, "startTimeoutSeconds": 300}}""");

        assertThat(PodReader.read(pod).stamp())
                .isEqualTo(new Stamp(
                        "ada@example.com",
                        "web",
                        "mine",
                        3,
                        "r",
                        "c",
                        "small",
                        "n",
                        new Stamp.Serving(81, "/web/", "up", "lab", Map.of("A", "$(BROKER_SECRET)"), 300, null),
                        null,
                        null));
    }

    private static Pod pod(String status) {
        Pod pod = Json.convert(SessionPodTest.pod(""), Pod.class);
        pod.getMetadata().setUid("uid");
        pod.getMetadata().setCreationTimestamp("2030-01-01T00:00:00Z");
        pod.setStatus(Json.convert(Samples.yaml(status), PodStatus.class));
        return pod;
    }
}

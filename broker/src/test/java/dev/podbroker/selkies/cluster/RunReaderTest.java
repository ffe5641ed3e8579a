package dev.podbroker.selkies.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.session.Instance;
import dev.podbroker.session.Instance.State;
import dev.podbroker.store.Json;
import dev.podbroker.testing.Samples;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunReaderTest {
    private static final String WAITING =
            "{phase: Running, podIP: 10.0.0.1, containerStatuses: [{name: x, restartCount: %d,"
                    + " lastState: {terminated: {exitCode: 3, message: no display}}, state: {waiting: {reason: %s}}}]}";

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0 | ErrImagePull               |     | FAILED  | ImagePullFailed
            0 | CreateContainerConfigError |     | PENDING | ContainerConfigError
            2 | CrashLoopBackOff           |     | PENDING | Crashed
            3 | CrashLoopBackOff           |     | FAILED  | Crashed
            3 | CrashLoopBackOff           | old | FAILED  | Crashed
            9 | CrashLoopBackOff           | pod | STARTED | Crashed
            """)
    void aContainerInTroubleFailsTheStartButNeverASessionThatRuns(
            int restarts, String waiting, String served, State state, String reason) {
        Instance instance = RunReader.read(run("desk"), List.of(pod(WAITING.formatted(restarts, waiting))), served);

        assertThat(instance.state()).isEqualTo(state);
        assertThat(instance.cause().reason()).isEqualTo(reason);
    }

    @Test
    void aPodThatRunsAndIsNotReadyIsWaitedFor() {
        Pod pod = pod("{phase: Running, podIP: 10.0.0.1, containerStatuses: [{name: x, state: {running: {}}}]}");

        assertThat(RunReader.read(run("desk"), List.of(pod), null))
                .extracting(Instance::state, instance -> instance.cause().reason())
                .containsExactly(State.PENDING, "WaitingForApp");
    }

    @Test
    void aClaimEndsWithItsPodUnlessThatWasEvictedOrNeverServed() {
        assertThat(RunReader.read(run(null), List.of(), "pod").state()).isEqualTo(State.EXITED);
        assertThat(RunReader.read(run(null), List.of(), null).state()).isEqualTo(State.PENDING);
        assertThat(RunReader.read(run(null), List.of(pod("{phase: Failed, reason: Evicted}")), "pod")
                        .state())
                .isEqualTo(State.LOST);
    }

    @Test
    void aRecordOfThisReleaseStaysReadable() {
        Run.Plan plan = Json.parse(plan("desk"), Run.Plan.class);

        assertThat(plan.objects().get(0).path()).isEqualTo("/apis/apps/v1/namespaces/user-1/statefulsets/notes-1-desk");
        assertThat(plan.hooks()).containsExactly(new Run.Hook("app=desk", "x", "sync"));
    }

    private static Run run(String serviceName) {
        return new Run(
                "run",
                "1",
                Instant.EPOCH,
                Json.parse(plan(serviceName), Run.Plan.class),
                new Run.Progress(Run.Stage.APPLIED, null, serviceName == null ? "pod" : null));
    }

    private static String plan(String serviceName) {
        return Json.text(Samples.yaml("""
                sessionId: notes-1
                namespace: user-1
                serviceName: %s
                stamp: {user: ada@example.com, app: notes, resource: notes-1, run: 1, revision: r, choices: c, nonce: abc,
                        serving: {port: 80, basePath: /notes/, launchPath: "", headers: {}, startTimeoutSeconds: 300}}
                identity: {sessionKey: abc-defg-hij, cookieDigests: [], userParams: {}}
                objects: [{apiVersion: apps/v1, kind: StatefulSet, plural: statefulsets, namespace: user-1, name: notes-1-desk}]
                kinds: [StatefulSet]
                routing: {rules: [], unserved: []}
                hooks: [{selector: app=desk, container: x, script: sync}]
                hookSeconds: 30
                adopted: false
                """.formatted(serviceName)));
    }

    private static Pod pod(String status) {
        return Json.convert(
                Samples.yaml("{metadata: {name: desk-0, uid: pod, labels: {app: desk}},"
                        + " spec: {nodeName: node, restartPolicy: Always, containers: [{name: x}]}, status: " + status
                        + "}"),
                Pod.class);
    }
}

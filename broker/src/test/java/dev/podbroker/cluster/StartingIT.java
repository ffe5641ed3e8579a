package dev.podbroker.cluster;

import static dev.podbroker.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.testing.Client;
import java.time.Duration;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Starts that wait or fail on a real node, and the causes that they give. */
class StartingIT extends ClusterFixture {

    @Test
    void aWrongImageTagFailsWithItsCauseAndARetryWithTheRightOneRuns() {
        Person ada = person();
        String app = addApp("", "");

        Client.Reply failed =
                ada.client().send("PUT", "/api/v1/sessions/" + app + "?wait=120s", "{\"imageTag\": \"no-such-tag\"}");

        assertThat(failed.field("phase") + " " + failed.field("reason")).isEqualTo("Failed ImagePullFailed");
        assertThat(awaitStatus(ada.sessionId(app), "Failed", "ImagePullFailed")).contains("busybox:no-such-tag");
        Client.Reply page = ada.client().with("Accept", "text/html").visit(failed.field("url"));
        assertThat(page.body()).contains("cannot be pulled");
        eventually().until(() -> pod(ada, app) == null);
        assertThat(ada.client()
                        .send("PUT", "/api/v1/sessions/" + app + "?wait=120s", "{\"imageTag\": \"1\"}")
                        .field("phase"))
                .isEqualTo("Running");
    }

    @Test
    void aSlowPullIsNamedAndOutlastsTheStartTimeout() throws Exception {
        installation.cluster.requireNodeNetwork();
        try (SlowRegistry registry = new SlowRegistry()) {
            Person ada = person();
            String app = unique("slow");
            applyApp(
                    app,
                    web(app, "", "")
                            .replace(Cluster.BUSYBOX, registry.repository())
                            .replace("port: 8080,", "port: 8080, startTimeout: 8s,"));
            click(ada, app);

            assertThat(awaitStatus(ada.sessionId(app), "Starting", "PullingImage"))
                    .contains(registry.repository());
            eventually()
                    .during(Duration.ofSeconds(9))
                    .until(() -> ada.client().session(app).field("phase"), "Starting"::equals);
            registry.release();

            awaitStatus(ada.sessionId(app), "Running", "");
        }
    }

    @Test
    void aTierWithNoNodeWaitsAndStartsWhenOneAppears() {
        Person ada = person();
        String label = unique("tier");
        String app = addApp("", "nodeTiers: [{name: big, nodeLabel: " + label + "}]");
        click(ada, app);

        assertThat(awaitStatus(ada.sessionId(app), "Starting", "NoNodeFits")).contains("tier big");
        try {
            installation.kubectl("taint", "nodes", "--all", "app.broker/tier=" + label + ":NoSchedule");
            installation.kubectl("label", "nodes", "--all", "app.broker/tier=" + label);
            awaitStatus(ada.sessionId(app), "Running", "");
        } finally {
            installation.kubectl("taint", "nodes", "--all", "app.broker/tier-");
            installation.kubectl("label", "nodes", "--all", "app.broker/tier-");
        }
    }

    @Test
    void aFullQuotaIsWaitedOutAndStoppingAPendingSessionFreesIt() {
        Person ada = person();
        String pending = addApp("", "nodeTiers: [{name: gpu, resources: {limits: {example.com/gpu: 1}}}]");
        String next = addApp("", "");
        click(ada, pending);
        assertThat(awaitStatus(ada.sessionId(pending), "Starting", "NoNodeFits"))
                .contains("example.com/gpu");
        installation.kubectl("create", "quota", "one-pod", "--hard=pods=1", "-n", ada.namespace());

        click(ada, next);
        eventually()
                .untilAsserted(() -> assertThat(awaitStatus(ada.sessionId(next), "Starting", "QuotaExceeded"))
                        .contains("exceeded quota: one-pod"));
        ada.client().stop(pending);

        assertThat(pod(ada, pending)).isNull();
        awaitStatus(ada.sessionId(next), "Running", "");
    }

    @ParameterizedTest
    @ValueSource(strings = {"secrets", "pods"})
    void waitingOnAQuotaWritesNothing(String resource) {
        Person ada = person();
        String app = addApp("", "");
        ada.client().run(app);
        ada.client().stop(app);
        Supplier<String> secrets =
                () -> installation.kubectl("get", "secrets", "-n", ada.namespace(), "-o", "jsonpath={..uid}");
        eventually().until(secrets::get, String::isBlank);
        installation.kubectl("create", "quota", "none", "--hard=" + resource + "=0", "-n", ada.namespace());
        click(ada, app);
        eventually()
                .until(() -> awaitStatus(ada.sessionId(app), "Starting", "QuotaExceeded")
                        .contains("exceeded quota"));

        Supplier<String> written = () -> installation
                        .resource("brokerappuserconfigs", ada.sessionId(app))
                        .at("/metadata/resourceVersion")
                + secrets.get();
        String before = written.get();
        eventually().during(Duration.ofSeconds(4)).until(() -> written.get().equals(before));

        installation.kubectl("delete", "quota", "none", "-n", ada.namespace());
        awaitStatus(ada.sessionId(app), "Running", "");
    }

    @Test
    void aHomeThatWaitsForANodeAndThenForItsProvisionerIsNamed() {
        String storageClass = unique("late");
        installation.apply("apiVersion: storage.k8s.io/v1\nkind: StorageClass\nmetadata: {name: " + storageClass
                + "}\nprovisioner: example.com/absent\nvolumeBindingMode: WaitForFirstConsumer\n");
        Person ada = person();
        String app = addApp("", "home: {storageClassName: " + storageClass + "}");

        click(ada, app);

        assertThat(awaitStatus(ada.sessionId(app), "Starting", "WaitingForVolume"))
                .contains("example.com/absent");
        ada.client().stop(app);
        applyApp(app, web(app, "", "home: {storageClassName: another}"));
        assertThat(ada.client().launch(app).field("message")).contains("kubectl delete pvc home-" + ada.sessionId(app));
    }

    @Test
    void aStartWaitsForTheOldPodAndSaysWhy() {
        Person ada = person();
        String app = addApp("", "");
        ada.client().run(app);
        String old = podUid(ada, app);
        String finalizers = "{\"metadata\": {\"finalizers\": %s}}";
        installation.kubectl(
                "patch",
                "pod",
                ada.sessionId(app),
                "-n",
                ada.namespace(),
                "-p",
                finalizers.formatted("[\"example.com/linger\"]"));

        ada.client().send("DELETE", "/api/v1/sessions/" + app, null);
        click(ada, app);

        assertThat(awaitStatus(ada.sessionId(app), "Starting", "WaitingForOldPod"))
                .contains("shutting down");
        assertThat(podUid(ada, app)).isEqualTo(old);
        installation.kubectl(
                "patch", "pod", ada.sessionId(app), "-n", ada.namespace(), "-p", finalizers.formatted("null"));
        awaitNewPod(ada, app, old);
    }

    @Test
    void aVolumeThatCannotBeMadeOrMountedIsNamed() {
        Person ada = person();
        String noClass = addApp("", "home: {storageClassName: no-such-class}");
        String noMap = addApp("", """
                podTemplate:
                  spec:
                    volumes: [{name: extra, configMap: {name: no-such-map}}]
                    containers: [{name: app, volumeMounts: [{name: extra, mountPath: /extra}]}]
                """);

        click(ada, noClass);
        click(ada, noMap);

        eventually()
                .untilAsserted(() -> assertThat(awaitStatus(ada.sessionId(noClass), "Starting", "WaitingForVolume"))
                        .contains("no-such-class"));
        eventually()
                .untilAsserted(() -> assertThat(awaitStatus(ada.sessionId(noMap), "Starting", "WaitingForVolume"))
                        .contains("no-such-map"));
    }

    @Test
    void aCrashShowsItsLastLogLinesAndHoldsUntilARetry() {
        Person ada = person();
        // One stream only, since the runtime reads the two apart and logs their lines in any order.
        String app = addApp(
                "[ -e $HOME/second ] || { touch $HOME/second; seq 100; echo no licence found; exit 3; } >&2",
                "home: {}");

        Client.Reply failed = ada.client().launch(app);

        assertThat(failed.field("phase") + " " + failed.field("reason")).isEqualTo("Failed Crashed");
        assertThat(failed.field("message"))
                .contains("code 3", "\n100", "no licence found")
                .doesNotContain("\n50\n");
        eventually().until(() -> pod(ada, app) == null);
        assertThat(ada.client().session(app).field("message")).isEqualTo(failed.field("message"));
        ada.client().run(app);
    }

    @Test
    void runningOutOfMemoryIsNamedWithTheLimit() {
        Person ada = person();
        String app = addApp(
                "sleep 1; exec tail /dev/zero", "nodeTiers: [{name: tiny, resources: {limits: {memory: 32Mi}}}]");

        Client.Reply failed = ada.client().launch(app);

        assertThat(failed.field("reason")).as("%s", failed).isEqualTo("OutOfMemory");
        assertThat(failed.field("message")).contains("32Mi");
    }

    @Test
    void anAppThatNeverListensOrCannotBeCreatedFailsWithItsCause() {
        Person ada = person();
        String deaf = unique("deaf");
        applyApp(deaf, web(deaf, "sleep 600 & wait", "").replace("port: 8080,", "port: 8080, startTimeout: 2s,"));
        String misspelt = addApp("", "podTemplate: {spec: {nodeSelectr: {disk: ssd}}}");
        String absent = unique("absent");
        applyApp(absent, web(absent, "", "").replace("[\"sh\",", "[\"no-such-program\","));

        assertThat(ada.client().launch(deaf).field("message")).contains("did not answer on port 8080 within 2s");
        assertThat(ada.client().launch(misspelt).field("message")).contains("nodeSelectr");
        assertThat(ada.client().launch(absent).field("message")).contains("no-such-program");
    }
}

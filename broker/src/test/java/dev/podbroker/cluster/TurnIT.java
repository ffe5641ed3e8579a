package dev.podbroker.cluster;

import static dev.podbroker.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.cluster.ClusterFixture.Person;
import dev.podbroker.settings.Routing;
import dev.podbroker.store.Json;
import dev.podbroker.testing.Prerequisites;
import dev.podbroker.testing.Samples;
import dev.podbroker.testing.ToolRun;
import java.time.Duration;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** TURN credentials in real pods, from a controller of its own whose credentials last ten seconds. */
class TurnIT {
    private static final String SECRET = "the tests' own TURN secret";

    private static Installation installation;
    private static Broker controller;

    @BeforeAll
    static void start() {
        installation = new Installation();
        controller = new Broker(
                installation,
                "controller",
                Routing.HOST,
                null,
                installation.cluster.apiUrl(),
                "--broker.turn.urls=turn:127.0.0.1",
                "--broker.turn.secret=" + SECRET,
                "--broker.turn.lifetime=10s");
        controller.awaitReady();
    }

    @AfterAll
    static void stop() {
        if (controller != null) {
            controller.kill();
            installation.remove();
        }
    }

    @Test
    void theWebRtcDesktopsStreamerFindsAPlainFileThatIsRenewedInTheSamePod() {
        Person ada = new Person(ClusterFixture.unique("ada") + "@example.com", null);
        String pod = ada.sessionId("webrtc-desktop");
        installation.apply(desktopWithBusyboxForAStreamer());
        installation.apply(ClusterFixture.session("ada", "webrtc-desktop", ada.address(), ""));
        // As the streamer would: a file of its own, no link, and not for others to write.
        String read = "f=$SELKIES_RTC_CONFIG_JSON; [ ! -L $f -a -O $f -a $(stat -c %a $f) = 644 ] && cat $f";
        String first = awaitUsername(ada.namespace(), pod, read);
        String uid = installation.kubectl("get", "pod", pod, "-n", ada.namespace(), "-o", "jsonpath={.metadata.uid}");

        eventually().pollInterval(Duration.ofSeconds(1)).untilAsserted(() -> {
            // A change to the pod makes the kubelet look at its volumes now, and not within its usual minute or two.
            installation.kubectl(
                    "annotate", "pod", pod, "-n", ada.namespace(), "--overwrite", "look=" + UUID.randomUUID());
            assertThat(awaitUsername(ada.namespace(), pod, read)).isGreaterThan(first);
        });

        assertThat(first).contains(":" + pod);
        assertThat(installation.kubectl("get", "pod", pod, "-n", ada.namespace(), "-o", "json"))
                .contains(uid)
                .doesNotContain(SECRET);
        assertThat(installation.kubectl("get", "networkpolicy", "-n", ada.namespace(), "-o", "json"))
                .contains("127.0.0.1/32");
    }

    @Test
    void aWarmPodHasItsFileBeforeItHasAUser() {
        String app = ClusterFixture.unique("warm");
        installation.apply(ClusterFixture.web(app, "", "warmPool: {size: 1}"));
        String pool = "pool-" + app;
        String pod = eventually()
                .until(
                        () -> installation.kubectl(
                                "get", "pods", "-n", pool, "-o", "jsonpath={.items[*].metadata.name}"),
                        name -> !name.isEmpty());

        assertThat(awaitUsername(pool, pod, "cat $BROKER_RTC_CONFIG")).contains(":" + pod);
    }

    @Test
    void nothingThatHoldsTheSharedSecretCanBeProvidedWhateverItsName() {
        installation.kubectl("create", "secret", "generic", "coturn", "--from-literal=secret=" + SECRET);
        installation.kubectl("create", "configmap", "conf", "--from-literal=conf=static-auth-secret=" + SECRET);
        installation.kubectl("create", "secret", "generic", "licence", "--from-literal=key=harmless");
        installation.apply(
                ClusterFixture.web("greedy", "", "provides: {secrets: [coturn, licence], configMaps: [conf]}"));

        eventually()
                .untilAsserted(() -> assertThat(installation
                                .resource("brokerappconfigs", "greedy")
                                .at("/status/conditions/0/message")
                                .asString(""))
                        .endsWith("holding the TURN secret: Secret coturn, ConfigMap conf"));
    }

    private static String awaitUsername(String namespace, String pod, String script) {
        ToolRun read = eventually()
                .pollInterval(Duration.ofMillis(500))
                .until(
                        () -> installation.cluster.kubectl(
                                "", "exec", pod, "-n", namespace, "-c", "app", "--", "sh", "-c", script),
                        result -> result.exit() == 0);
        return Json.parse(read.output(), JsonNode.class)
                .at("/iceServers/1/username")
                .asString();
    }

    /** The shipped app, but for its images and its GPU. */
    private static String desktopWithBusyboxForAStreamer() {
        String yaml = Commands.read(Prerequisites.checkout().resolve("apps/webrtc-desktop/app.yaml"));
        JsonNode app =
                Json.tree(Samples.yaml(yaml.replaceAll("image: busybox:.*", "image: " + Cluster.BUSYBOX + ":1")));
        ObjectNode spec = app.withObjectProperty("spec");
        spec.put("defaultRepo", Cluster.BUSYBOX).put("defaultTag", "1").remove("nodeTiers");
        spec.withObjectProperty("container")
                .putArray("command")
                .add("sh")
                .add("-c")
                .add("trap 'exit 0' TERM; sleep 600 & wait");
        return Json.text(app);
    }
}

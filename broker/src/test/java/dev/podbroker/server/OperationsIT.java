package dev.podbroker.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.podbroker.catalog.Cause;
import dev.podbroker.cluster.BareApiServer;
import dev.podbroker.kubernetes.ClusterEvents;
import dev.podbroker.kubernetes.RestartLease;
import dev.podbroker.session.Notices;
import dev.podbroker.session.Notices.Notice;
import dev.podbroker.session.RestartTurns;
import dev.podbroker.settings.BrokerSettings;
import dev.podbroker.store.Json;
import dev.podbroker.testing.Prerequisites;
import dev.podbroker.testing.Samples;
import dev.podbroker.testing.Scrape;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PodConditionBuilder;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Restarts, Leases and Events on a real API server, under the chart's rights. */
class OperationsIT {
    private static final String NAMESPACE = BrokerSettings.DEFAULT_NAMESPACE;
    private static final Duration PATIENCE = Duration.ofMinutes(3);
    private static final Duration TURN = Duration.ofHours(1);

    private static BareApiServer api;
    private static KubernetesClient gateway;
    private static KubernetesClient controller;

    @TempDir
    Path folder;

    private final List<Process> processes = new ArrayList<>();

    @BeforeAll
    static void start() throws IOException {
        api = BareApiServer.start();
        api.install(NAMESPACE);
        api.apply(NAMESPACE, Files.readString(Prerequisites.checkout().resolve("infra/rbac.yaml")));
        gateway = api.clientOf(NAMESPACE, "pod-broker-gateway");
        controller = api.clientOf(NAMESPACE, "pod-broker-controller");
    }

    @AfterAll
    static void stop() {
        gateway.close();
        controller.close();
        api.close();
    }

    @AfterEach
    void clean() throws InterruptedException {
        for (Process process : processes) {
            process.destroyForcibly().waitFor();
        }
        api.admin().leases().inNamespace(NAMESPACE).delete();
        api.admin().pods().inNamespace(NAMESPACE).delete();
    }

    @Test
    void replicasRestartInTurnFreeTheLeaseAtOnceDrainAndLogOnlyJson() throws Exception {
        Path file = Files.writeString(folder.resolve("watched"), "before");
        List<Replica> both = List.of(replica("one", file), replica("two", file));
        both.forEach(replica -> replica.awaitStatus("/readyz", 200));
        await().atMost(PATIENCE).until(() -> both.stream().anyMatch(Replica::leads));
        api.apply(
                NAMESPACE,
                "{apiVersion: gcp.solutions/v1, kind: BrokerAppConfig, metadata: {name: broken}, spec: {container: {port: 80}}}");
        await().atMost(PATIENCE)
                .until(() -> eventsOf("broken").stream()
                        .anyMatch(event -> event.getType().equals("Warning")));
        assertThat(api.kubectl("", "describe", "-n", NAMESPACE, "brokerappconfig", "broken"))
                .containsPattern("Warning +\\w+ +.* pod-broker ");
        await().atMost(PATIENCE)
                .untilAsserted(() -> assertThat(both)
                        .filteredOn(
                                replica -> Scrape.of(replica.metrics).series().containsKey("app_faulty{app='broken'}"))
                        .hasSize(1));
        for (Replica replica : both) {
            replica.holdRequests();
        }

        Files.writeString(file, "after");

        await().atMost(PATIENCE).until(() -> both.stream().anyMatch(replica -> replica.status("/readyz") == 503));
        Replica first = both.get(both.get(0).status("/readyz") == 503 ? 0 : 1);
        Replica second = both.get(1 - both.indexOf(first));
        await().atMost(PATIENCE)
                .until(() -> second.leads() && Files.readString(second.out).contains("is restarting"));
        assertThat(first.process.isAlive()).isTrue();
        assertThat(first.finishUpload()).isZero();
        assertThat(second.status("/readyz")).isEqualTo(200);

        second.process.destroy();

        second.awaitStatus("/readyz", 503);
        await().atMost(PATIENCE)
                .untilAsserted(() -> assertThat(
                                lease("pod-broker-controller").getSpec().getHolderIdentity())
                        .isNullOrEmpty());
        assertThat(second.status("/healthz")).isEqualTo(200);
        assertThat(Scrape.of(second.metrics).series())
                .containsEntry("draining", 1.0)
                .containsEntry("restart_pending", 1.0);
        assertThat(second.finishUpload()).isEqualTo(143);
        for (Replica replica : both) {
            List<JsonNode> lines = Files.readAllLines(replica.out).stream()
                    .map(line -> Json.parse(line, JsonNode.class))
                    .toList();
            assertThat(lines)
                    .allMatch(line ->
                            line.has("level") || line.path("log").asString("").equals("audit"));
            assertThat(lines).noneMatch(line -> line.path("level").asString("").equals("ERROR"));
            assertThat(replica.out)
                    .content()
                    .contains("Pod Broker is ready", "Drained, with 0")
                    .doesNotContain(replica.token());
        }
    }

    @Test
    void aTurnLastsUntilItsReplicaIsBackOrLongOverdue() {
        assertThat(turns("a", Duration.ZERO).take()).isEmpty();
        turns("b", Duration.ZERO).giveBack();
        assertThat(turns("b", Duration.ZERO).take()).contains("a:8080 is restarting");

        turns("a", Duration.ZERO).giveBack();

        assertThat(turns("b", Duration.ZERO).take()).isEmpty();
        assertThat(turns("a", TURN.dividedBy(2)).take()).contains("b:8080 is restarting");
        assertThat(turns("a", TURN.multipliedBy(2)).take()).isEmpty();
    }

    @Test
    void ofReplicasThatAskAtOnceOneGetsTheTurn() {
        ExecutorService threads = Executors.newCachedThreadPool();
        List<CompletableFuture<Optional<String>>> answers = IntStream.range(0, 8)
                .mapToObj(i -> CompletableFuture.supplyAsync(turns("replica-" + i, Duration.ZERO)::take, threads))
                .toList();
        threads.shutdown();

        assertThat(answers)
                .map(CompletableFuture::join)
                .filteredOn(Optional::isEmpty)
                .hasSize(1);
    }

    @Test
    void aPodThatCannotStartAgainStopsTheOthersHoweverLongItTakes() {
        pod("a", "gateway", false);
        pod("b", "gateway", true);
        pod("c", "controller", false);
        assertThat(turns("a", Duration.ZERO).take()).isEmpty();

        assertThat(turns("b", TURN.multipliedBy(2)).take()).contains("the pod a is not ready");
        api.admin().pods().inNamespace(NAMESPACE).withName("a").delete();
        assertThat(turns("b", TURN.multipliedBy(2)).take()).isEmpty();
    }

    @Test
    void anObjectThatFlapsIsCutOffAndOthersAreStillHeard() {
        Notices events = new ClusterEvents(controller, NAMESPACE, Clock.fixed(Instant.now(), ZoneOffset.UTC));
        String longest = "a".repeat(199) + "." + "b".repeat(53);

        IntStream.range(0, 40).forEach(i -> events.post(notice("flapping", "Try " + i)));
        events.post(notice(longest, "\uD83D\uDE00".repeat(5000)));

        await().atMost(PATIENCE).until(() -> !eventsOf(longest).isEmpty());
        assertThat(eventsOf(longest).get(0).getMessage()).isEqualTo("\uD83D\uDE00".repeat(1000) + "…");
        assertThat(eventsOf("flapping")).hasSize(25);
        assertThat(events.dropped()).isEqualTo(15);
    }

    @Test
    void anEventThatIsRefusedIsOnlyCounted() {
        Notices events = new ClusterEvents(gateway, NAMESPACE, Clock.systemUTC());

        events.post(notice("refused", "Never written"));

        await().atMost(PATIENCE).until(() -> events.dropped() == 1);
        assertThat(eventsOf("refused")).isEmpty();
    }

    private Replica replica(String name, Path watched) throws IOException {
        Replica replica = new Replica(name, watched, folder, api.kubeconfig());
        processes.add(replica.process);
        return replica;
    }

    private static Notice notice(String name, String message) {
        ObjectMeta object = Samples.metadata(name);
        object.setUid("uid-of-" + name);
        return new Notice(Notices.Subject.SESSION, object, true, new Cause("Failed", message));
    }

    private static List<Event> eventsOf(String name) {
        return api.admin()
                .v1()
                .events()
                .inNamespace(NAMESPACE)
                .withField("involvedObject.name", name)
                .list()
                .getItems();
    }

    private static Lease lease(String name) {
        return api.admin().leases().inNamespace(NAMESPACE).withName(name).get();
    }

    private static RestartTurns turns(String host, Duration later) {
        return new RestartLease(
                gateway,
                NAMESPACE,
                new RestartTurns.Replica("gateway", host, 8080, TURN),
                Clock.offset(Clock.systemUTC(), later));
    }

    private static void pod(String name, String component, boolean ready) {
        Pod pod = api.admin()
                .resource(new PodBuilder()
                        .withNewMetadata()
                        .withName(name)
                        .withNamespace(NAMESPACE)
                        .withLabels(Map.of(
                                "app.kubernetes.io/name", "pod-broker", "app.kubernetes.io/component", component))
                        .endMetadata()
                        .withNewSpec()
                        .addNewContainer()
                        .withName("broker")
                        .withImage("localhost/broker")
                        .endContainer()
                        .endSpec()
                        .build())
                .create();
        pod.getStatus()
                .setConditions(List.of(new PodConditionBuilder()
                        .withType("Ready")
                        .withStatus(ready ? "True" : "False")
                        .build()));
        api.admin().resource(pod).updateStatus();
    }
}

package dev.podbroker.cluster;

import static dev.podbroker.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.settings.Routing;
import dev.podbroker.testing.Client;
import dev.podbroker.testing.Jar;
import dev.podbroker.testing.ToolRun;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import tools.jackson.databind.JsonNode;

/** Limits, pools and revisions on real pods, behind two gateways. The controller's line to the API server can be held. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class PoolsIT extends ClusterFixture {
    private static final String PER_USER = "--broker.limits.per-user=1";
    private static final String SHOW_SELF = "hostname > name; echo $BROKER_SECRET > secret";

    private Platform own;
    private Broker secondGateway;

    @BeforeAll
    void start() throws Exception {
        Cluster cluster = Cluster.get();
        cluster.requireNodeNetwork();
        Installation apart = new Installation();
        Broker gateway = new Broker(apart, "gateway", Routing.PATH, null, cluster.apiUrl(), PER_USER);
        secondGateway = new Broker(apart, "gateway", Routing.PATH, gateway.url(), cluster.apiUrl(), PER_USER);
        Broker controller = new Broker(apart, "controller", Routing.PATH, gateway.url(), cluster.apiUrl(), PER_USER);
        own = new Platform(apart, gateway.awaitReady(), controller.awaitReady());
        secondGateway.awaitReady();
    }

    @AfterAll
    void stop() throws Exception {
        if (own != null) {
            Stream.of(own.gateway(), secondGateway, own.controller()).forEach(Broker::kill);
            own.installation().remove();
        }
    }

    @Override
    Platform platform() {
        return own;
    }

    @Test
    void twoLaunchesAtOnceUnderALimitOfOneGiveOneSession() {
        String app = addApp("true", "maxSessions: 1");
        List<Person> people = people(2);

        assertThat(atOnce(people, person -> put(person, app))).allMatch(reply -> reply.status() == 200);

        eventually()
                .untilAsserted(() -> assertThat(people)
                        .map(person -> person.client().session(app).field("phase"))
                        .containsExactlyInAnyOrder("Running", "Queued"));
        assertThat(podsOf(app)).hasSize(1);
        int waiting = people.get(0).client().session(app).field("phase").equals("Queued") ? 0 : 1;
        assertThat(status(people.get(waiting).sessionId(app))
                        .path("queuePosition")
                        .asInt())
                .isEqualTo(1);

        people.get(1 - waiting).client().stop(app);
        awaitStatus(people.get(waiting).sessionId(app), "Running", "");
    }

    @Test
    void oneUsersTwoLaunchesAtOnceGiveOneSessionAndKubectlFaresNoBetter() {
        List<String> apps = List.of(addApp("true", ""), addApp("true", ""));
        String third = addApp("true", "");
        Person ada = person();
        List<Person> replicas =
                List.of(ada, new Person(ada.address(), secondGateway.client().as(ada.address())));

        List<String> outcomes = atOnce(List.of(0, 1), i -> {
            Client.Reply reply = replicas.get(i).client().launch(apps.get(i));
            return reply.field("phase").equals("Running") ? "Running" : reply.field("reason");
        });
        installation.apply(session("by-hand", third, ada.address(), ""));

        assertThat(outcomes).containsExactlyInAnyOrder("Running", "UserLimitReached");
        assertThat(awaitStatus("by-hand", "Failed", "UserLimitReached"))
                .contains(apps.get(outcomes.indexOf("Running")));
        assertThat(admin.pods().inNamespace(ada.namespace()).list().getItems()).hasSize(1);
    }

    @Test
    void aClaimedPodHasWhatItsAppProvidesOutlivesAnEditAndARollbackAndIsDestroyedAfterUse() {
        String app = unique("web");
        installation.kubectl("create", "secret", "generic", app, "--from-literal=key=licensed");
        String spec = """
                warmPool: {size: 1}
                egress: {mode: none}
                provides: {secrets: [%1$s]}
                podTemplate: {spec: {containers: [{name: app, envFrom: [{secretRef: {name: %1$s}}]}]}}
                """.formatted(app);
        applyApp(app, web(app, SHOW_SELF + "; echo first $key > version", spec));
        awaitPool(app, 1);
        Person ada = person();
        ada.client().run(app);
        String pod = page(ada, app, "name");
        assertThat(pod).startsWith(app + "-warm-");
        assertThat(admin.network()
                        .networkPolicies()
                        .inNamespace("pool-" + app)
                        .list()
                        .getItems())
                .map(policy -> policy.getMetadata().getName())
                .containsExactlyInAnyOrder("pod-broker", "pod-broker-egress-" + app);

        applyApp(app, web(app, "echo second > version", spec + "displayName: Renamed"));
        awaitStatus(ada.sessionId(app), "Running", "UpdateAvailable");
        eventually().until(() -> podbroker("revisions", app).lines().count() == 3);
        assertThat(podbroker("rollback", app)).contains("back to revision 1");

        awaitStatus(ada.sessionId(app), "Running", "");
        assertThat(page(ada, app, "version")).isEqualTo("first licensed");
        assertThat(installation
                        .resource("brokerappconfigs", app)
                        .at("/spec/displayName")
                        .asString())
                .isEqualTo("Renamed");

        ada.client().stop(app);
        assertThat(namesOf(podsOf(app))).doesNotContain(pod);
        eventually()
                .until(() -> admin.secrets().inNamespace("pool-" + app).list().getItems().stream()
                        .noneMatch(secret -> secret.getMetadata().getName().contains(pod)));
    }

    @Test
    void aLateColdStartBesideAClaimedPodIsUndone() {
        String app = addApp(SHOW_SELF, "warmPool: {size: 1}");
        awaitPool(app, 1);
        Person ada = person();
        // By a watch, since the pod goes as soon as its image is found missing.
        CompletableFuture<List<Pod>> seen = admin.pods()
                .inNamespace(ada.namespace())
                .withName(ada.sessionId(app))
                .informOnCondition(pods -> !pods.isEmpty());
        installation.apply(session(ada.sessionId(app), app, ada.address(), "imageTag: elsewhere"));
        Pod late = seen.orTimeout(2, TimeUnit.MINUTES).join().get(0);
        ada.client().stop(app);
        Client.Reply warm = ada.client().send("PUT", "/api/v1/sessions/" + app + "?wait=120s", "{\"imageTag\": \"1\"}");
        assertThat(warm.field("phase")).isEqualTo("Running");
        String claimed = page(ada, app, "name");

        late.getMetadata().setResourceVersion(null);
        admin.resource(late).create();

        eventually().until(() -> pod(ada, app) == null);
        assertThat(page(ada, app, "name")).isEqualTo(claimed).startsWith(app + "-warm-");
    }

    /** They take turns to use the two gateways. */
    private List<Person> people(int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> {
                    String address = unique("user") + "@example.com";
                    return new Person(
                            address,
                            (i % 2 == 0 ? own.gateway() : secondGateway)
                                    .client()
                                    .as(address));
                })
                .toList();
    }

    private static <T, R> List<R> atOnce(List<T> items, Function<T, R> action) {
        List<CompletableFuture<R>> results = items.stream()
                .map(item -> CompletableFuture.supplyAsync(() -> action.apply(item), task -> new Thread(task).start()))
                .toList();
        return results.stream().map(CompletableFuture::join).toList();
    }

    private static Client.Reply put(Person person, String app) {
        // Either gateway may not have heard of the app yet.
        return eventually()
                .until(
                        () -> person.client().send("PUT", "/api/v1/sessions/" + app, null),
                        reply -> reply.status() != 404);
    }

    private static String page(Person person, String app, String file) {
        return eventually()
                .until(() -> person.client().get("/" + app + "/" + file), reply -> reply.status() == 200)
                .body()
                .strip();
    }

    private void awaitPool(String app, int ready) {
        eventually().untilAsserted(() -> {
            JsonNode pool = installation.resource("brokerappconfigs", app).at("/status/warmPool");
            assertThat(pool.path("ready").asInt(0)).as("%s", pool).isEqualTo(ready);
            assertThat(admin.pods()
                            .inNamespace("pool-" + app)
                            .withLabel("app.broker/spare")
                            .list()
                            .getItems())
                    .hasSize(ready);
        });
    }

    private List<Pod> podsOf(String app) {
        return admin.pods()
                .inAnyNamespace()
                .withLabel("app.kubernetes.io/name", app)
                .list()
                .getItems();
    }

    private static List<String> namesOf(List<Pod> pods) {
        return pods.stream().map(pod -> pod.getMetadata().getName()).toList();
    }

    private String podbroker(String command, String app) {
        String kubeconfig =
                Commands.temporaryFile(installation.cluster.adminKubeconfig()).toString();
        return ToolRun.run(
                        Jar.built().command(command, app, "--namespace", installation.namespace),
                        Map.of("KUBECONFIG", kubeconfig),
                        "")
                .orFail();
    }
}

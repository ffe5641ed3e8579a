package dev.podbroker.cluster;

import static dev.podbroker.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.settings.Routing;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** A broker of its own, with path routing, that is killed or cut off from the API server while sessions run. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class OutagesIT extends ClusterFixture {
    private ApiProxy proxy;
    private Platform own;

    @BeforeAll
    void start() throws Exception {
        Installation fresh = new Installation();
        proxy = new ApiProxy(fresh.cluster.admin());
        own = Platform.start(fresh, Routing.PATH, fresh.cluster.urlOfLocalPort(proxy.port()));
    }

    @AfterAll
    void stop() throws Exception {
        if (own != null) {
            own.gateway().kill();
            own.controller().kill();
            own.installation().remove();
            proxy.close();
        }
    }

    @AfterEach
    void mendTheLine() {
        proxy.held = request -> false;
    }

    @Override
    Platform platform() {
        return own;
    }

    @Test
    void afterAKillAndASlowFirstListTwentySessionsKeepTheirPodsAndStillSleepLater() {
        String app = addApp("", "");
        List<Person> people = Stream.generate(this::person).limit(20).toList();
        people.forEach(person -> click(person, app));
        people.forEach(person -> person.client().run(app));
        Set<String> uids = podUids(app);
        assertThat(uids).hasSize(20);
        String leader = leader();

        own.gateway().kill();
        own.controller().kill();
        proxy.requests.clear();
        proxy.held = request -> request.contains("/brokerappuserconfigs?");
        own.gateway().start();
        own.controller().start();

        for (Broker broker : List.of(own.gateway(), own.controller())) {
            broker.awaitStatus("/healthz", 200);
        }
        eventually()
                .until(() ->
                        proxy.requests.stream().filter(ApiProxy::isPodWatch).count() >= 2);
        eventually()
                .during(Duration.ofSeconds(3))
                .until(() -> Stream.of(own.gateway(), own.controller())
                        .allMatch(broker -> broker.client().get("/readyz").status() == 503));
        assertThat(people.get(0).client().session(app).status()).isEqualTo(503);

        proxy.held = request -> false;
        own.gateway().awaitReady();
        people.forEach(person -> assertThat(fetch(person, app, "")).isEqualTo("hello"));
        eventually().until(() -> !leader().equals(leader));
        addApp("", ""); // Once this is judged, the new controller has been at work.
        eventually().during(Duration.ofSeconds(3)).until(() -> podUids(app).equals(uids));
        assertThat(proxy.requests).noneMatch(line -> line.matches("(POST|DELETE) .*/pods.*"));

        applyApp(app, web(app, "", "idle: {timeout: 2s}"));
        people.forEach(person -> awaitStatus(person.sessionId(app), "Sleeping", "Idle"));
        assertThat(podUids(app)).isEmpty();
        people.get(0).client().run(app);
    }

    @Test
    void aLaunchIsNotLostOnAGatewayThatHasYetToSeeTheStop() {
        Person ada = person();
        String app = addApp("", "");
        ada.client().run(app);

        proxy.held = request -> request.contains("/brokerappuserconfigs?");
        proxy.cutWatches();
        installation.kubectl(
                "patch", "bauc", ada.sessionId(app), "--type=merge", "-p", "{\"spec\": {\"state\": \"Stopped\"}}");
        click(ada, app);

        assertThat(installation
                        .resource("brokerappuserconfigs", ada.sessionId(app))
                        .at("/spec/state")
                        .asString())
                .isEqualTo("Running");
    }

    @Test
    void anAppCanBeLaunchedBeforeAnyWatchHasShownIt() {
        Person ada = person();
        String app = unique("web");

        proxy.held = request -> request.contains("/brokerappconfigs?") && !request.contains("fieldSelector");
        proxy.cutWatches();
        installation.apply(web(app, "", ""));
        assertThat(ada.client().appNames()).doesNotContain(app);

        ada.client().run(app);
        assertThat(fetch(ada, app, "")).isEqualTo("hello");
        assertThat(ada.client().launch(unique("absent")).status()).isEqualTo(404);
    }

    @Test
    void noPodIsCreatedBeforeItsPolicies() {
        Person ada = person("science");
        String app = addApp("", "");
        String inNamespace = "POST .*/namespaces/" + ada.namespace() + "/";

        proxy.requests.clear();
        proxy.held = request -> request.matches(inNamespace + "networkpolicies.*");
        click(ada, app);
        eventually().until(() -> proxy.requests.stream().anyMatch(line -> line.matches(inNamespace + "secrets.*")));
        eventually()
                .during(Duration.ofSeconds(1))
                .until(() -> proxy.requests.stream().noneMatch(line -> line.matches(inNamespace + "pods.*")));

        assertThat(proxy.requests)
                .filteredOn(line -> line.matches("POST .*/brokerusers.*"))
                .hasSize(1);
        assertThat(proxy.requests)
                .as("a new user's namespace is created without a read")
                .noneMatch(line -> line.matches("GET \\S*/namespaces/" + ada.namespace() + "([ ?].*)?"));

        proxy.held = request -> false;
        ada.client().run(app);
    }

    @Test
    void atRestNothingIsWrittenButTheLeaseAndRequestsCallNoApi() {
        Person ada = person();
        String app = addApp("", "");
        ada.client().run(app);
        eventually().during(Duration.ofSeconds(5)).until(() -> {
            proxy.requests.clear();
            fetch(ada, app, "");
            ada.client().appNames();
            for (int request = 0; request < 20; request++) {
                assertThat(ada.client().session(app).status()).isEqualTo(200);
            }
            eventually().until(() -> proxy.requests.stream().anyMatch(line -> line.contains("/leases/")));
            return proxy.requests.stream().allMatch(line -> line.contains("/leases/") || line.contains("watch=true"));
        });
    }

    private String leader() {
        return admin.leases()
                .inNamespace(installation.namespace)
                .withName("pod-broker-controller")
                .get()
                .getSpec()
                .getHolderIdentity();
    }

    private Set<String> podUids(String app) {
        return admin.pods().inAnyNamespace().withLabel("app.kubernetes.io/name", app).list().getItems().stream()
                .map(pod -> pod.getMetadata().getUid())
                .collect(Collectors.toSet());
    }
}

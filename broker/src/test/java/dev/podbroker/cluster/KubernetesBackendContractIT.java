package dev.podbroker.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.contract.BackendContract;
import dev.podbroker.crds.AppContainer;
import dev.podbroker.crds.AppSpec;
import dev.podbroker.crds.Home;
import dev.podbroker.crds.UserSpec;
import dev.podbroker.kubernetes.Clients;
import dev.podbroker.kubernetes.KubernetesBackend;
import dev.podbroker.kubernetes.SessionObjects;
import dev.podbroker.session.Backend;
import dev.podbroker.settings.BrokerSettings;
import dev.podbroker.settings.NodeSettings;
import dev.podbroker.store.Json;
import dev.podbroker.store.Subscription;
import io.fabric8.kubernetes.client.Config;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The ports' contract, met by the Kubernetes back end under an account that has the rights of both roles. */
class KubernetesBackendContractIT extends BackendContract {
    private Installation installation;
    private Backend backend;

    @BeforeAll
    void open() {
        Cluster.get().requireNodeNetwork();
        installation = new Installation();
        installation.kubectl(
                "create",
                "rolebinding",
                "both-roles",
                "--role=pod-broker-gateway",
                "--serviceaccount=" + installation.namespace + ":pod-broker-controller");
        Config config = Config.fromKubeconfig(installation.kubeconfig("controller", installation.cluster.apiUrl()));
        backend = new KubernetesBackend(
                Clients.connect(config),
                new SessionObjects(installation.namespace, BrokerSettings.Pods.DEFAULTS),
                new NodeSettings(NodeSettings.PrePull.NONE, Cluster.BUSYBOX + ":1"),
                true,
                Clock.systemUTC());
        backend.start();
    }

    @AfterAll
    void close() {
        if (backend != null) {
            backend.close();
            installation.remove();
        }
    }

    @Test
    void aWriteIsAnnouncedBeforeItReturnsEvenWhenItsWatchEventIsFaster() {
        Thread writer = Thread.currentThread();
        Set<String> heardByWriter = ConcurrentHashMap.newKeySet();
        Subscription watch = backend.store().users().watch(name -> {
            if (Thread.currentThread().equals(writer)) {
                heardByWriter.add(name);
            }
        });
        UserSpec spec = new UserSpec();
        spec.user = "ada@example.com";
        try (watch) {
            for (int i = 0; i < 300; i++) {
                String name =
                        backend.store().users().create(unique("race"), spec).name();
                assertThat(heardByWriter).contains(name);
            }
        }
    }

    @Override
    protected Backend backend() {
        return backend;
    }

    @Override
    protected void putApp(String name, AppSpec spec) {
        installation.apply(Json.text(Map.of(
                "apiVersion",
                "gcp.solutions/v1",
                "kind",
                "BrokerAppConfig",
                "metadata",
                Map.of("name", name),
                "spec",
                spec)));
    }

    @Override
    protected void removeApp(String name) {
        installation.kubectl("delete", "bac", name, "--ignore-not-found");
    }

    @Override
    protected void putRawSession(String name, ObjectNode resource) {
        installation
                .cluster
                .kubectl(resource.toString(), "apply", "--validate=false", "-n", installation.namespace, "-f", "-")
                .orFail();
    }

    @Override
    protected JsonNode rawSession(String name) {
        return installation.resource("brokerappuserconfigs", name);
    }

    @Override
    protected AppSpec servingHomeAfter(String script) {
        AppSpec spec = new AppSpec();
        spec.defaultRepo = Cluster.BUSYBOX;
        spec.defaultTag = "1";
        spec.home = new Home();
        spec.container = new AppContainer();
        spec.container.port = 8080;
        spec.container.command =
                List.of("sh", "-c", "trap 'exit 0' TERM; cd\n" + script + "\nhttpd -f -p $BROKER_PORT -h $HOME & wait");
        return spec;
    }
}

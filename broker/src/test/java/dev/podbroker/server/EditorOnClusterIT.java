package dev.podbroker.server;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.podbroker.cluster.BareApiServer;
import dev.podbroker.session.Backend;
import dev.podbroker.settings.BrokerSettings;
import dev.podbroker.store.Json;
import dev.podbroker.testing.Client;
import dev.podbroker.testing.Prerequisites;
import dev.podbroker.testing.ToolRun;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.client.Config;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.context.ConfigurableApplicationContext;
import tools.jackson.databind.JsonNode;

/** Two gateways and two controllers on a real API server, each with the chart's rights. Only the standby is called. */
class EditorOnClusterIT {
    private static final String NAMESPACE = "edited";
    private static final String ADA = "ada@example.com";
    private static final String ON = "editor.users={" + ADA + "}";
    private static final String SOURCES = "/api/v1/admin/app-sources";
    private static final String HOMES = "/api/v1/admin/homes";
    private static final String APP = """
            apiVersion: gcp.solutions/v1
            kind: BrokerAppConfig
            metadata:
              name: %s
              labels:
                team: one
            spec:
              container:
                port: 8080
              defaultRepo: images.invalid/app
              defaultTag: "1.10"
              displayName: First
            """;

    private static final List<ConfigurableApplicationContext> brokers = new ArrayList<>();
    private static BareApiServer api;
    private static String firstLeader;
    private static Client ada;
    private static Client bobElsewhere;

    @BeforeAll
    static void start() {
        Prerequisites.program("helm");
        api = BareApiServer.start();
        api.install(api.namespace(NAMESPACE));
        grant(ON);
        int channel = Prerequisites.freePort();
        var unused = run("controller");
        await().until(() -> !leader().isEmpty());
        firstLeader = leader();
        unused = run("controller", "--broker.channel.port=" + channel);
        ada = run("gateway", "--broker.channel.url=http://127.0.0.1:" + channel).as(ADA);
        bobElsewhere = run("gateway").as("bob@example.com");
    }

    @AfterAll
    static void stop() {
        brokers.forEach(ConfigurableApplicationContext::close);
        if (api != null) {
            api.close();
        }
    }

    @Test
    void aSaveKeepsOthersMarksAndLosesNobodysEdit() {
        Client.Reply made = register("kept");
        assertThat(made.field("yaml")).as(made.toString()).isEqualTo(APP.formatted("kept"));
        assertThat(register("kept").refusal()).isEqualTo("409 AppExists");
        kubectl("label", "kept", "cost=ours");
        kubectl("annotate", "kept", "note=theirs");

        Client.Reply saved =
                save(made, made.field("yaml").replace("team: one", "tier: two").replace("First", "Second"));

        JsonNode live = Json.parse(kubectl("get", "kept", "-o=json"), JsonNode.class);
        assertThat(live.at("/metadata/labels")).isEqualTo(Json.tree(Map.of("cost", "ours", "tier", "two")));
        assertThat(live.at("/metadata/annotations/note").asString()).isEqualTo("theirs");
        assertThat(live.at("/spec/displayName").asString()).isEqualTo("Second");

        kubectl("patch", "kept", "--type=merge", "-p={\"spec\": {\"displayName\": \"Theirs\"}}");
        assertThat(save(saved, saved.field("yaml")).refusal()).isEqualTo("409 EditConflict");
        assertThat(ada.get(SOURCES + "/kept").field("yaml")).contains("Theirs");
        kubectl("delete", "kept");
        assertThat(save(saved, saved.field("yaml")).refusal()).isEqualTo("404 AppNotFound");
    }

    @Test
    void anAppThatAToolTakesOverWhileItIsOpenIsRefused() {
        Client.Reply opened = register("taken");
        kubectl("annotate", "taken", "argocd.argoproj.io/tracking-id=shop:gcp.solutions/BrokerAppConfig:edited/taken");

        Client.Reply reply = save(opened, opened.field("yaml").replace("First", "Second"));

        assertThat(reply.refusal()).isEqualTo("409 ManagedElsewhere");
        assertThat(reply.field("detail")).contains("Argo CD", "Application shop");
        assertThat(kubectl("get", "taken", "-o=yaml")).contains("First");
    }

    @Test
    void onlyTheControllerMayWriteAppsAndOnlyWhileTheEditorIsOn() {
        assertThat(mayWrite("gateway")).isFalse();
        String byPath = ON + ",url=https://apps.example.com";
        try {
            for (String off : List.of("editor.allowPathRouting=true", byPath, ON + ",settings.routing=path")) {
                assertThat(rights(off)).as(off).doesNotContain("app editor");
            }
            grant(byPath);
            await().until(() -> !mayWrite("controller"));
            Client.Reply reply = register("unwanted");
            assertThat(reply.refusal()).isEqualTo("409 RefusedByCluster");
            assertThat(reply.field("detail")).contains("forbidden", "values name an editor");
        } finally {
            grant(byPath + ",editor.allowPathRouting=true");
        }
        await().until(() -> mayWrite("controller"));
    }

    @Test
    void aBannerReachesEveryGateway() {
        for (String message : List.of("Down at six", "Down at seven")) {
            assertThat(ada.send("PUT", "/api/v1/admin/banner", Json.text(Map.of("message", message)))
                            .status())
                    .isEqualTo(200);
            await().until(() -> bobElsewhere.get("/api/v1/banner").body().contains(message));
        }
        ada.send("DELETE", "/api/v1/admin/banner", "");
        await().until(() ->
                bobElsewhere.get("/api/v1/banner").json().get("banner").isNull());
    }

    @Test
    void aDryRunKeepsAHomeThatAStrangersPodMountsAndTheRestIsPurged() {
        String claim = """
                ---
                apiVersion: v1
                kind: PersistentVolumeClaim
                metadata: {name: home-%s-aaaaaaaaaa, labels: {app.broker/broker: edited}}
                spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
                """;
        api.apply(api.namespace("user-aaaaaaaaaa"), """
                apiVersion: v1
                kind: ServiceAccount
                metadata: {name: default}
                ---
                apiVersion: v1
                kind: Pod
                metadata: {name: backup}
                spec:
                  containers: [{name: backup, image: backup}]
                  volumes: [{name: home, persistentVolumeClaim: {claimName: home-mounted-aaaaaaaaaa}}]
                """ + claim.formatted("mounted") + claim.formatted("free"));
        List<String> uids = ada.get(HOMES).json().findValuesAsString("uid");

        JsonNode plan = ada.send("POST", HOMES + "/dry-run", Json.text(Map.of("uids", uids)))
                .json();

        assertThat(plan.path("items").findValuesAsString("app")).containsExactly("free");
        assertThat(plan.path("kept").findValuesAsString("outcome")).containsExactly("inUse");
        Map<String, Object> purge =
                Map.of("uids", plan.path("items").findValuesAsString("uid"), "confirm", plan.path("confirm"));
        assertThat(ada.send("POST", HOMES + "/purge", Json.text(purge)).json().findValuesAsString("outcome"))
                .containsExactly("deleted");
        assertThat(leader()).isEqualTo(firstLeader);
    }

    private static String leader() {
        Lease lease = api.admin()
                .leases()
                .inNamespace(NAMESPACE)
                .withName("pod-broker-controller")
                .get();
        return lease == null ? "" : requireNonNullElse(lease.getSpec().getHolderIdentity(), "");
    }

    private static String rights(String values) {
        return ToolRun.chartTemplates(List.of("rbac-controller.yaml", "rbac-gateway.yaml"), NAMESPACE, values);
    }

    private static void grant(String values) {
        api.apply(NAMESPACE, rights(values));
    }

    private static boolean mayWrite(String role) {
        return api.kubectl(
                        "",
                        "auth",
                        "can-i",
                        "--list",
                        "-n",
                        NAMESPACE,
                        "--as=system:serviceaccount:" + NAMESPACE + ":pod-broker-" + role)
                .lines()
                .anyMatch(line -> line.startsWith("brokerappconfigs.gcp.solutions ")
                        && line.matches(".*(create|update|patch).*"));
    }

    private static Client run(String role, String... more) {
        int port = Prerequisites.freePort();
        List<String> properties = new ArrayList<>(List.of(
                "--broker.roles=" + role,
                "--broker.port=" + port,
                "--broker.namespace=" + NAMESPACE,
                "--broker.auth=header",
                "--broker.admin=" + ADA,
                "--broker.editor.users=" + ADA,
                "--broker.session-domain=localhost"));
        properties.addAll(List.of(more));
        System.setProperty(
                Config.KUBERNETES_KUBECONFIG_FILE,
                api.kubeconfig(NAMESPACE, "pod-broker-" + role).toString());
        try {
            ConfigurableApplicationContext broker = BrokerServer.start(BrokerSettings.Mode.KUBERNETES, properties);
            brokers.add(0, broker);
            broker.getBean(Backend.class).ready().orTimeout(1, TimeUnit.MINUTES).join();
        } finally {
            System.clearProperty(Config.KUBERNETES_KUBECONFIG_FILE);
        }
        return new Client(port).at("http://localhost:" + port);
    }

    private static String kubectl(String verb, String... arguments) {
        return api.kubectl(
                "",
                Stream.concat(Stream.of(verb, "-n", NAMESPACE, "brokerappconfig"), Stream.of(arguments))
                        .toArray(String[]::new));
    }

    private static Client.Reply register(String name) {
        return ada.send("POST", SOURCES, Json.text(Map.of("yaml", APP.formatted(name))));
    }

    private static Client.Reply save(Client.Reply source, String yaml) {
        return ada.send(
                "PUT",
                SOURCES + "/" + source.field("name"),
                Json.text(Map.of("yaml", yaml, "version", source.field("version"))));
    }
}

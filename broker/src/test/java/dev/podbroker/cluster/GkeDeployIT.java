package dev.podbroker.cluster;

import static dev.podbroker.testing.Waits.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.gke.Build;
import dev.podbroker.gke.BuildFile;
import dev.podbroker.gke.Terraform;
import dev.podbroker.identity.Keys;
import dev.podbroker.store.Json;
import dev.podbroker.testing.Client;
import dev.podbroker.testing.Jar;
import dev.podbroker.testing.Prerequisites;
import dev.podbroker.testing.SharedData;
import dev.podbroker.testing.ToolRun;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The steps of cloudbuild.yaml against a real cluster. The test answers for gcloud, and plays GKE's own controller. */
class GkeDeployIT {
    private static final String AUDIENCE = "/projects/123456789012/global/backendServices/18446744073709551615";
    private static final String GOOGLE = """
            "container clusters get-credentials pod-broker --location europe-west4 --dns-endpoint")
              install -D -m 600 "$GKE_WORK/credentials" "${KUBECONFIG:-$HOME/.kube/config}" ;;
            "compute backend-services describe gkegw1-ab12-ns-pod-broker-80-xyz "*) echo 18446744073709551615 ;;
            "secrets versions access"*turn-secret) printf the-shared-turn-secret ;;
            "container clusters list"*) echo RUNNING ;;
            "storage cp "* | "compute "*" list "*) ;;
            """;
    private static final List<Path> CRDS = new ArrayList<>();

    private static Cluster cluster;
    private static String digest;

    private final Installation installation = new Installation("gke-" + Keys.randomHex(3));
    private Build build;

    @BeforeAll
    static void addWhatGkeHas() {
        Prerequisites.program("helm");
        cluster = Cluster.get();
        cluster.requireNodeNetwork();
        cluster.loadBrokerImage();
        digest = ToolRun.run(
                        List.of(System.getenv("PODBROKER_SANDBOX"), "image-digest", "localhost/pod-broker:test"),
                        Map.of(),
                        "")
                .orFail()
                .strip();
        CRDS.addAll(List.of(SharedData.of("crds/gateway-api"), SharedData.of("crds/gke-gateway-api")));
        CRDS.add(Commands.temporaryFile("""
                apiVersion: apiextensions.k8s.io/v1
                kind: CustomResourceDefinition
                metadata: {name: configconnectors.core.cnrm.cloud.google.com}
                spec:
                  group: core.cnrm.cloud.google.com
                  scope: Cluster
                  names: {kind: ConfigConnector, plural: configconnectors}
                  versions:
                    - name: v1beta1
                      served: true
                      storage: true
                      schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
                """));
        onCrds("apply", "--server-side");
        onCrds("wait", "--for=condition=Established", "--timeout=2m");
    }

    @AfterAll
    static void removeIt() {
        if (!CRDS.isEmpty()) {
            onCrds("delete", "--ignore-not-found");
        }
    }

    @BeforeEach
    void prepare(@TempDir Path folder) {
        build = new Build(folder);
        build.google(GOOGLE);
        build.set("PODBROKER_JAR", Jar.built().path().toString());
        build.set("GKE_POLL", "1");
        build.write("credentials", cluster.adminKubeconfig());
        build.write("broker-digest", digest);
        build.write("site-values.yaml", """
                image: {repository: localhost/pod-broker, pullPolicy: Never}
                gateway: {replicas: 1, resources: {requests: {cpu: 50m}}}
                controller: {replicas: 1, resources: {requests: {cpu: 50m}}}
                shutdown: {delaySeconds: 0, streamGraceSeconds: 1}
                javaOptions: -XX:TieredStopAtLevel=1 -XX:+UseSerialGC
                settings: {iap: {keys-url: "http://127.0.0.1:1/keys"}}
                """);
        build.check("_DOMAIN=apps.example.com").orFail();
    }

    @AfterEach
    void cleanUp() {
        String namespace = installation.namespace;
        ToolRun.run(List.of("helm", "uninstall", "pod-broker", "-n", namespace, "--ignore-not-found"), Map.of(), "");
        cluster.kubectl("", "delete", "persistentvolume", namespace, "--ignore-not-found", "--wait=false");
        installation.remove();
    }

    @Test
    void deploysBehindIapThenAgainWithNoRestartAndDestroysAllButHomes() throws Exception {
        provisioned(Terraform.get().scenario("iap").outputs().deepCopy());

        String log = deployInTwoPhases();
        assertThat(installation
                        .kubectl("get", "deployments", "-o", "jsonpath={..image}")
                        .split(" ", -1))
                .containsOnly("localhost/pod-broker@" + digest);
        assertThat(secret("pod-broker-oauth", "key")).isEqualTo(Build.CLIENT_SECRET);
        assertThat(log + build.calls() + build.read("values.json")).doesNotContain(Build.CLIENT_SECRET);

        registerTheReadyMadeApps();
        assertThat(build.step("doctor").orFail()).contains("tier1");

        String generations = generations();
        build.step("deploy").orFail();
        build.step("register-apps").orFail();
        assertThat(generations()).isEqualTo(generations);

        registerAnAppByTheTemplate();
        destroy();
    }

    @Test
    void everySecretThatOidcAndTurnNeedIsCopiedAndANewValueRestartsItsReaders() {
        JsonNode outputs = Terraform.get().scenario("custom_domain").outputs().deepCopy();
        Terraform.Scenario extras = Terraform.get().scenario("gpu_and_turn");
        ((ObjectNode) outputs.at("/helm_values/value"))
                .set("turn", extras.output("helm_values").path("turn"));
        ((ObjectNode) outputs.path("config_connector_account")).set("value", extras.output("config_connector_account"));
        provisioned(outputs);
        // The sandbox has no image of coturn, so this release is only rendered.
        build.replace("helm", """
                list*) ;;
                "upgrade --install "*) %s template "${@:3:6}" --kube-version 1.34.0 >"$GKE_WORK/rendered" ;;
                """.formatted(Prerequisites.program("helm")));

        build.step("deploy").orFail();

        String rendered = build.read("rendered");
        assertThat(Pattern.compile("secretKeyRef: \\{name: \"(.+)\", key: (.+)}")
                        .matcher(rendered)
                        .results()
                        .map(reference -> secret(reference.group(1), reference.group(2))))
                .containsOnly(Build.CLIENT_SECRET, "the-shared-turn-secret");
        assertThat(installation.kubectl("get", "configconnectors", "-o", "jsonpath={..spec.googleServiceAccount}"))
                .isEqualTo(extras.output("config_connector_account").asString());

        build.google("\"secrets versions access\"*turn-secret) printf a-newer-turn-secret ;;\n" + GOOGLE);
        build.step("deploy").orFail();

        assertThat(build.read("rendered").lines().filter(line -> !rendered.contains(line)))
                .as("the gateways, the controllers and coturn")
                .hasSize(3)
                .allMatch(line -> line.contains("turn-secret-version"));
    }

    private void provisioned(JsonNode outputs) {
        ((ObjectNode) outputs.at("/cluster/value")).put("namespace", installation.namespace);
        build.write("state.json", outputs.toString());
        build.write("plan.json", "{}");
        build.replace("tofu", """
                *" output -json") cat "$GKE_WORK/state.json" ;;
                *) ;;
                """);
        build.step("provision").orFail();
    }

    private String deployInTwoPhases() throws Exception {
        CompletableFuture<ToolRun> deploying = CompletableFuture.supplyAsync(() -> build.step("deploy"));
        try {
            eventually()
                    .atMost(Duration.ofMinutes(6))
                    .ignoreExceptions()
                    .until(() -> deploying.isDone() || visit() != null);
            assertThat(deploying.getNow(null))
                    .as("it waits for the load balancer")
                    .isNull();
            assertThat(visit().refusal()).isEqualTo("503 AudienceNotSet");
        } finally {
            cluster.kubectl(
                    "",
                    "annotate",
                    "--namespace=" + installation.namespace,
                    "gateways.gateway.networking.k8s.io/pod-broker",
                    "networking.gke.io/backend-services=/projects/1/global/backendServices/gkegw1-ab12-ns-gw-serve404-80-abc,"
                            + " /projects/1/global/backendServices/gkegw1-ab12-ns-pod-broker-80-xyz");
        }
        String log = deploying.get().orFail();

        assertThat(installation.kubectl("get", "configmap/pod-broker-settings", "-o", "yaml"))
                .contains(AUDIENCE);
        eventually().ignoreExceptions().until(() -> visit().status() == 401);
        return log;
    }

    private void registerTheReadyMadeApps() {
        build.step("register-apps").orFail();

        JsonNode terminal = app("terminal");
        assertThat(terminal.path("defaultRepo").asString()).endsWith("/demo-project/pod-broker-apps/terminal");
        assertThat(terminal.path("defaultTag").asString()).matches("[0-9a-f]{16}");
        assertThat(terminal.findValuesAsString("nodeLabel")).containsExactly("tier1", "tier2");
        assertThat(app("sketchpad").findValuesAsString("nodeLabel")).containsExactly("tier1");
        assertThat(app("jupyterlab").path("defaultRepo").asString()).doesNotContain("demo-project");
    }

    /** With the rights that the chart gives to the account of apps' builds. */
    private void registerAnAppByTheTemplate() {
        String account = Terraform.get()
                .scenario("iap")
                .output("helm_values")
                .at("/gke/appBuildAccount")
                .asString();
        Path credentials = build.write("credentials", cluster.adminKubeconfig());
        String user = cluster.kubectl("", "config", "view", "--minify", "-o", "jsonpath={.users[0].name}")
                .orFail();
        cluster.kubectl("", "config", "--kubeconfig=" + credentials, "set", "users." + user + ".act-as", account)
                .orFail();
        build.write("app.yaml", ClusterFixture.app("chess", "defaultRepo: chess\ncontainer: {port: 80}"));

        build.step(
                        BuildFile.APP,
                        "register",
                        Map.of("_REGION", "europe-west4", "_IMAGE", "chess", "_NAMESPACE", installation.namespace))
                .orFail();

        assertThat(app("chess").path("defaultRepo").asString())
                .isEqualTo(Terraform.get()
                                .scenario("iap")
                                .output("repositories")
                                .path("apps")
                                .asString() + "/chess");
        assertThat(app("chess").path("defaultTag").asString()).isEqualTo("build-1");
        assertThat(cluster.kubectl("", "--kubeconfig=" + credentials, "get", "secrets", "-n", installation.namespace)
                        .output())
                .contains("forbidden");
        build.write("credentials", cluster.adminKubeconfig());
    }

    private void destroy() {
        installation.kubectl("annotate", "namespace", installation.namespace, "app.broker/user=ada@example.com");
        installation.apply("""
                apiVersion: v1
                kind: PersistentVolume
                metadata: {name: %1$s}
                spec:
                  capacity: {storage: 1Gi}
                  accessModes: [ReadWriteOnce]
                  claimRef: {namespace: %1$s, name: home-terminal}
                  csi: {driver: pd.csi.storage.gke.io, volumeHandle: zones/b/disks/pvc-1}
                """.formatted(installation.namespace));
        build.check("_ACTION=destroy", "_CONFIRM=demo-project").orFail();

        build.step("destroy").orFail();

        assertThat(build.read("homes.tsv"))
                .contains("ada@example.com\t" + installation.namespace + "\thome-terminal\tzones/b/disks/pvc-1\n");
        assertThat(installation.kubectl("get", "gateways.gateway.networking.k8s.io,services", "-o", "name"))
                .isEmpty();
        installation.kubectl("get", "persistentvolume", installation.namespace);
        assertThat(build.calls()).last().asString().contains(" destroy -auto-approve");
    }

    /** As the load balancer would, but with no word from IAP. */
    private Client.Reply visit() throws IOException {
        JsonNode service = Json.tree(cluster.admin()
                .services()
                .inNamespace(installation.namespace)
                .withName("pod-broker")
                .require());
        try (Balancer balancer = new Balancer()) {
            balancer.sendTo(new InetSocketAddress(service.at("/spec/clusterIP").asString(), 80));
            return new Client(balancer.port()).at("https://apps.example.com").get("/api/v1/apps");
        }
    }

    private JsonNode app(String name) {
        return installation.resource("brokerappconfigs", name).path("spec");
    }

    private String generations() {
        return installation.kubectl(
                "get", "deployments,brokerappconfigs", "-o", "jsonpath={.items[*].metadata.generation}");
    }

    private String secret(String name, String key) {
        String encoded = installation.kubectl("get", "secret", name, "-o", "jsonpath={.data." + key + "}");
        return new String(Base64.getDecoder().decode(encoded), UTF_8);
    }

    private static void onCrds(String... arguments) {
        Stream<String> files = CRDS.stream().map(path -> "--filename=" + path);
        cluster.kubectl("", Stream.concat(Stream.of(arguments), files).toArray(String[]::new))
                .orFail();
    }
}

package dev.podbroker.install;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.cluster.BareApiServer;
import dev.podbroker.kubernetes.NodeHelpers;
import dev.podbroker.store.Json;
import dev.podbroker.testing.Prerequisites;
import dev.podbroker.testing.SharedData;
import dev.podbroker.testing.ToolRun;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** The generated bundle, against the API server and OLM's documented rules. OLM itself does not run. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class OlmBundleTest {
    private static final String IMAGE = "images.invalid/pod-broker@sha256:" + "0".repeat(64);
    private static final String HELPER = "images.invalid/busybox@sha256:" + "1".repeat(64);
    private static final String PREFIX = "operators.operatorframework.io.bundle.";

    private Path bundle;
    private JsonNode csv;

    @BeforeAll
    void makeBundle(@TempDir Path folder) throws IOException {
        bundle = folder.resolve("a bundle");
        ToolRun run = generate(bundle, "--replaces", "0.0.1");
        assertThat(run.exit()).as(run.output()).isZero();
        csv = yaml(Files.readString(bundle.resolve("manifests/pod-broker.clusterserviceversion.yaml")));
    }

    @Test
    void theServerAcceptsEveryManifestTheDeploymentsAndTheExamples() {
        try (BareApiServer api = BareApiServer.start()) {
            api.loadCrds(SharedData.of("crds/olm"));
            api.loadCrds(Prerequisites.checkout().resolve("infra/crds"));
            List<Object> made = new ArrayList<>(examples().valueStream().toList());
            deployments()
                    .forEach(deployment -> made.add(Map.of(
                            "apiVersion",
                            "apps/v1",
                            "kind",
                            "Deployment",
                            "metadata",
                            Map.of("name", deployment.path("name")),
                            "spec",
                            deployment.path("spec"))));

            String accepted = api.kubectl(
                    Json.text(Map.of("apiVersion", "v1", "kind", "List", "items", made)),
                    "apply",
                    "--server-side",
                    "--dry-run=server",
                    "--validate=strict",
                    "-f",
                    "-",
                    "-f",
                    bundle.resolve("manifests").toString());

            assertThat(accepted)
                    .contains("clusterserviceversion.operators.coreos.com/", "deployment.apps/", "brokerappconfig.")
                    .doesNotContain("Warning");
        }
    }

    @Test
    void theImageHasTheLabelsOfTheAnnotations() throws IOException {
        JsonNode annotations = yaml(Files.readString(bundle.resolve("metadata/annotations.yaml")))
                .path("annotations");

        assertThat(annotations)
                .isEqualTo(Json.tree(Map.of(
                        PREFIX + "mediatype.v1", "registry+v1",
                        PREFIX + "manifests.v1", "manifests/",
                        PREFIX + "metadata.v1", "metadata/",
                        PREFIX + "package.v1", "pod-broker",
                        PREFIX + "channels.v1", "stable",
                        PREFIX + "channel.default.v1", "stable")));
        assertThat(Files.readAllLines(bundle.resolve("bundle.Dockerfile")))
                .startsWith("FROM scratch")
                .containsAll(annotations
                        .propertyStream()
                        .map(label -> "LABEL " + label.getKey() + "="
                                + label.getValue().asString())
                        .toList());
    }

    @Test
    void itNamesItsVersionsModesAndCrds() {
        assertThat(csv.at("/metadata/name").asString()).isEqualTo("pod-broker.v" + Release.CURRENT.version());
        assertThat(csv.at("/spec/version").asString())
                .isEqualTo(Release.CURRENT.version().toString());
        assertThat(csv.at("/spec/replaces").asString()).isEqualTo("pod-broker.v0.0.1");
        assertThat(csv.at("/spec/minKubeVersion").asString())
                .isEqualTo(Release.CURRENT.leastKubernetes().toString());
        assertThat(csv.at("/spec/installModes")
                        .valueStream()
                        .map(mode -> mode.path("type").asString() + "=" + mode.path("supported")))
                .containsExactly(
                        "OwnNamespace=true", "SingleNamespace=false", "MultiNamespace=false", "AllNamespaces=false");
        assertThat(csv.at("/spec/customresourcedefinitions/owned").findValuesAsString("name"))
                .hasSameSizeAs(Definitions.of(Release.CURRENT.version()))
                .allMatch(name -> Files.exists(bundle.resolve("manifests/" + name + ".yaml")));
    }

    @Test
    void everyImageIsRelatedAndByDigest() {
        assertThat(csv.at("/spec/relatedImages").findValuesAsString("image")).containsExactly(IMAGE, HELPER);
        assertThat(deployments().findValuesAsString("image")).containsOnly(IMAGE);
        assertThat(controller().path("env"))
                .contains(Json.tree(Map.of("name", "RELATED_IMAGE_HELPER", "value", HELPER)));
        assertThat(arguments()).contains("--broker.nodes.helper-image=$(RELATED_IMAGE_HELPER)");
    }

    @Test
    void theWebhookUsesOlmsCertificateAndCoversOnlyApps() {
        JsonNode webhook = csv.at("/spec/webhookdefinitions/0");

        assertThat(arguments())
                .contains(
                        "--broker.webhook.cert-dir=/tmp/k8s-webhook-server/serving-certs",
                        "--broker.webhook.port=" + webhook.path("targetPort"))
                .noneMatch(argument -> argument.startsWith("--broker.webhook.secret"));
        assertThat(webhook.path("deploymentName").asString()).isEqualTo("pod-broker-controller");
        assertThat(webhook.path("rules").findValues("apiGroups")).hasToString("[[\"gcp.solutions\"]]");
        assertThat(bundle.resolve("manifests/pod-broker-settings.configmap.yaml"))
                .content(UTF_8)
                .doesNotContain("service-ca");
    }

    @Test
    void eachDeploymentHasItsRightsAndNoHookIsLeft() throws IOException {
        for (String scope : List.of("permissions", "clusterPermissions")) {
            JsonNode rights = csv.at("/spec/install/spec/" + scope);
            assertThat(rights.findValuesAsString("serviceAccountName"))
                    .hasSameElementsAs(deployments().findValuesAsString("serviceAccountName"));
            assertThat(rights.toString()).doesNotContain("*", "customresourcedefinitions");
        }
        assertThat(yaml(Files.readString(bundle.resolve("manifests/pod-broker-node-helper.priorityclass.yaml"))))
                .isEqualTo(Json.tree(NodeHelpers.priorityClass()));
    }

    @Test
    void thePortForPodsAdmitsOnlySessionsInWhicheverNamespaceItIsInstalled() throws IOException {
        JsonNode policy = yaml(Files.readString(bundle.resolve("manifests/pod-broker-gateway.networkpolicy.yaml")));

        assertThat(policy.at("/spec/ingress").valueStream())
                .filteredOn(rule -> rule.at("/ports/0/port").asInt() == 8081)
                .singleElement()
                .extracting(rule -> rule.path("from"))
                .isEqualTo(Json.parse("""
                        [{"namespaceSelector": {},
                          "podSelector": {"matchExpressions": [{"key": "app.broker/broker", "operator": "Exists"}]}}]
                        """, JsonNode.class));
        assertThat(bundle.resolve("manifests/pod-broker-controller.networkpolicy.yaml"))
                .exists();
    }

    @Test
    void aMistakeIsNamedAndSpoilsNoFolder(@TempDir Path folder) throws IOException {
        Path values = Files.writeString(
                folder.resolve("values.yaml"), "{url: 'https://a.example', exposure: {type: ingress}}");

        assertThat(generate(bundle, "--image", "images.invalid/pod-broker:1").output())
                .contains("--image must be");
        assertThat(generate(bundle, "--replaces", "99.0.0").output()).contains("a version before");
        assertThat(generate(bundle, "--values", values.toString()).output()).contains("cannot hold the Ingress");
        assertThat(generate(folder).output()).contains("something other than a bundle");
        assertThat(bundle.resolve("manifests/pod-broker.clusterserviceversion.yaml"))
                .content(UTF_8)
                .contains("v0.0.1");
    }

    private JsonNode deployments() {
        return csv.at("/spec/install/spec/deployments");
    }

    private JsonNode controller() {
        return deployments()
                .valueStream()
                .filter(deployment -> deployment.path("name").asString().equals("pod-broker-controller"))
                .findFirst()
                .orElseThrow()
                .at("/spec/template/spec/containers/0");
    }

    private List<String> arguments() {
        return controller().path("args").valueStream().map(JsonNode::asString).toList();
    }

    private JsonNode examples() {
        return Json.parse(csv.at("/metadata/annotations/alm-examples").asString(), JsonNode.class);
    }

    private static ToolRun generate(Path out, String... more) {
        Prerequisites.program("helm");
        return ToolRun.run(
                Prerequisites.checkout().resolve("infra/olm/generate"),
                Stream.concat(
                                Stream.of("--image", IMAGE, "--helper-image", HELPER, "--out", out.toString()),
                                Stream.of(more))
                        .toArray(String[]::new));
    }

    private static JsonNode yaml(String text) {
        return Json.tree(new KubernetesSerialization().unmarshal(text, Map.class));
    }
}

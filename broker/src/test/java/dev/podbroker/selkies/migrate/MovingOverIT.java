package dev.podbroker.selkies.migrate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Choices;
import dev.podbroker.cluster.BareApiServer;
import dev.podbroker.crds.AppSpec;
import dev.podbroker.crds.AppStatus;
import dev.podbroker.crds.BrokerAppConfig;
import dev.podbroker.crds.BrokerAppUserConfig;
import dev.podbroker.crds.BrokerUser;
import dev.podbroker.crds.Condition;
import dev.podbroker.identity.User;
import dev.podbroker.selkies.BundleSessions;
import dev.podbroker.selkies.bundle.BundleCheck;
import dev.podbroker.selkies.bundle.Bundles;
import dev.podbroker.selkies.bundle.Renderer;
import dev.podbroker.selkies.bundle.Surroundings;
import dev.podbroker.selkies.bundle.Tenant;
import dev.podbroker.selkies.kustomize.YamlWriter;
import dev.podbroker.server.BrokerServer;
import dev.podbroker.settings.BrokerSettings;
import dev.podbroker.store.Digests;
import dev.podbroker.store.Json;
import dev.podbroker.store.Stored;
import dev.podbroker.testing.Client;
import dev.podbroker.testing.Prerequisites;
import dev.podbroker.testing.SampleBundles;
import dev.podbroker.testing.Samples;
import dev.podbroker.testing.SharedData;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.context.ConfigurableApplicationContext;
import tools.jackson.databind.JsonNode;

/** A cluster as Selkies leaves it, on a real API server, taken through the steps of the move. */
class MovingOverIT {
    private static final String BROKER = "pod-broker-system";
    private static final String JUPYTER = "jupyter-notebook";
    private static final String ADA = "Ada@Example.com";
    private static final String BOB = "bob@example.com";
    private static final String CLEO = "Cleo@example.com";

    private BareApiServer api;
    private KubernetesClient client;

    @BeforeEach
    void startAsSelkies() throws IOException {
        api = BareApiServer.start();
        client = api.admin();
        api.loadCrds(SharedData.of("selkies/upstream-crds.yaml"));
        api.namespace(BROKER);
        api.kubectl(
                "",
                "apply",
                "--namespace",
                BROKER,
                "-f",
                SharedData.of("selkies/apps").toString());
        for (Path bundle : list(SharedData.of("selkies/bundles"))) {
            ConfigMapBuilder map = new ConfigMapBuilder()
                    .withNewMetadata()
                    .withNamespace(BROKER)
                    .withName(bundle.getFileName().toString())
                    .endMetadata();
            for (Path file : list(bundle)) {
                map.addToData(file.getFileName().toString(), Files.readString(file));
            }
            client.resource(map.build()).create();
        }
        launchAsSelkies(ADA, "chill", true);
        launchAsSelkies(BOB, "ludicrous", false);
        api.kubectl(
                rendered("blender", CLEO, Choices.NONE, "Namespace|Service|Deployment"),
                "create",
                "--validate=false",
                "-f",
                "-");
        api.apply(BROKER, """
                {apiVersion: v1, kind: Pod, metadata: {name: pod-broker-0}, spec: {containers: [{name: reservation-broker, image: old}]}}
                """);
        api.apply("blender", """
                apiVersion: v1
                kind: Pod
                metadata:
                  name: blender-x
                  labels: {app.kubernetes.io/managed-by: reservation-broker, app.kubernetes.io/name: blender, app.kubernetes.io/instance: blender-%s}
                  annotations: {app.broker/user: %s, app.broker/last-applied-object-types: "Service,VirtualService"}
                spec: {containers: [{name: desktop, image: blender}]}
                """.formatted(id(CLEO), CLEO));
    }

    @AfterEach
    void stop() {
        if (api != null) {
            api.close();
            api = null;
        }
    }

    @Test
    void appsUsersHomesAndRunningSessionsComeOver() throws IOException {
        Map<String, String> selkies = versions();
        Map<String, JsonNode> apps = specs(BrokerAppConfig.class, BROKER);
        assertThat(apps).hasSameSizeAs(list(SharedData.of("selkies/apps")));

        assertThat(migrate(true))
                .contains(
                        "Would pin the id " + id(ADA),
                        "Would adopt",
                        "run `podbroker install`",
                        "stop Selkies' broker");
        assertThatThrownBy(() -> migrate(false)).hasMessageContaining("nothing was changed");
        api.install(BROKER);
        assertThatThrownBy(() -> migrate(false)).hasMessageContaining("still runs in the pod pod-broker-0");
        assertThat(versions()).isEqualTo(selkies);

        theUpgradeKeptEveryObjectValid(apps);
        client.pods().inNamespace(BROKER).withName("pod-broker-0").delete();
        selkies.remove("Pod " + BROKER + "/pod-broker-0");
        // Cleo has signed in already, so she has a record to amend.
        api.apply(
                BROKER,
                "{apiVersion: gcp.solutions/v1, kind: BrokerUser, metadata: {name: %s}, spec: {user: cleo@example.com, groups: [art]}}"
                        .formatted(User.of(CLEO).recordName()));
        String report = migrate(false);

        assertThat(report)
                .contains("user-%s/persist-%s-%1$s-jupyter-0, by setting {enablePersistence=true}"
                        .formatted(id(ADA), JUPYTER))
                .doesNotContain("cannot be launched", "Not brought over");
        assertThat(specs(BrokerUser.class, BROKER))
                .isEqualTo(Map.of(
                        User.of(ADA).recordName(), tree("{user: ada@example.com, id: '%s'}".formatted(id(ADA))),
                        User.of(CLEO).recordName(),
                                tree("{user: cleo@example.com, id: '%s', groups: [art]}".formatted(id(CLEO)))));
        String jupyter =
                "appName: jupyter-notebook, imageRepo: gcr.io/cloud-solutions-images/jupyterhub, imageTag: '1.0', params: {enablePersistence: 'true'}";
        assertThat(specs(BrokerAppUserConfig.class, BROKER))
                .isEqualTo(Map.of(
                        JUPYTER + "-" + id(ADA),
                                tree("{user: ada@example.com, state: Running, run: 1, nodeTier: chill, " + jupyter
                                        + "}"),
                        JUPYTER + "-" + id(BOB),
                                tree("{user: bob@example.com, state: Stopped, nodeTier: ludicrous, " + jupyter + "}"),
                        "blender-" + id(CLEO),
                                tree("{appName: blender, user: cleo@example.com, state: Running, run: 1}")));
        Map<String, String> moved = versions();
        assertThat(moved).containsAllEntriesOf(selkies);

        assertThat(migrate(false)).startsWith("There is nothing to bring over");
        assertThat(versions()).isEqualTo(moved);

        theSchemasNowKeepStringMapsAndTags();
        theBrokerAdoptsWhatRunsAndAnswersFromItsCache(selkies, apps.size());
    }

    private void theBrokerAdoptsWhatRunsAndAnswersFromItsCache(Map<String, String> selkies, int apps) {
        api.kubectl(
                "",
                "apply",
                "-f",
                Prerequisites.checkout().resolve("infra/rbac.yaml").toString());
        api.apply(BROKER, SampleBundles.rights(BROKER));
        int port = Prerequisites.freePort();
        try (ConfigurableApplicationContext controller = broker("controller", 0);
                ConfigurableApplicationContext gateway = broker("gateway", port)) {
            eventually()
                    .until(() -> conditions()
                                    .filter(condition -> "Ready".equals(condition.type))
                                    .count()
                            == apps);
            for (ConfigurableApplicationContext role : List.of(controller, gateway)) {
                BundleSessions sessions = role.getBean(BundleSessions.class);
                eventually()
                        .until(() -> sessions.find(JUPYTER + "-" + id(ADA)).isPresent()
                                && sessions.find("blender-" + id(CLEO)).isPresent());
            }
            eventually()
                    .untilAsserted(() -> assertThat(conditions()
                                    .filter(condition -> !"True".equals(condition.status))
                                    .map(condition -> condition.message))
                            .isEmpty());
            assertThat(migrate(false))
                    .startsWith("There is nothing to bring over")
                    .doesNotContain("Not brought over");
            selkies.keySet().removeIf(key -> key.startsWith("BrokerAppConfig") || key.startsWith("Namespace"));
            assertThat(versions()).containsAllEntriesOf(selkies);

            Client cleo = new Client(port).with("X-Forwarded-Email", CLEO);
            eventually().until(() -> cleo.get("/reservation-broker/blender/").status() == 201);
            stop();
            assertThat(cleo.get("/reservation-broker/blender/").body()).contains("waiting");
        }
    }

    private Stream<Condition> conditions() {
        return client.resources(BrokerAppConfig.class).inNamespace(BROKER).list().getItems().stream()
                .flatMap(app -> Stream.ofNullable(app.getStatus()))
                .flatMap(status -> Stream.ofNullable(status.conditions))
                .flatMap(List::stream);
    }

    /** With the rights that the chart gives the role. */
    private ConfigurableApplicationContext broker(String role, int port) {
        System.setProperty(
                "kubeconfig", api.kubeconfig(BROKER, "pod-broker-" + role).toString());
        try {
            return BrokerServer.start(
                    BrokerSettings.Mode.KUBERNETES,
                    List.of(
                            "--broker.roles=" + role,
                            "--broker.port=" + port,
                            "--broker.auth=header",
                            "--broker.images.list-tags=none"));
        } finally {
            System.clearProperty("kubeconfig");
        }
    }

    private static ConditionFactory eventually() {
        return await().atMost(Duration.ofMinutes(2));
    }

    private void theUpgradeKeptEveryObjectValid(Map<String, JsonNode> before) {
        assertThat(specs(BrokerAppConfig.class, BROKER)).isEqualTo(before);
        // As new objects, since an update may keep what no longer fits.
        eventually()
                .untilAsserted(() -> assertThat(specs(BrokerAppUserConfig.class, "user-" + id(BOB))
                                .values())
                        .singleElement()
                        .matches(spec -> spec.has("state")));
        for (GenericKubernetesResource old : Stream.concat(
                        objects(BrokerAppConfig.class).stream(), objects(BrokerAppUserConfig.class).stream())
                .toList()) {
            old.setMetadata(new ObjectMetaBuilder()
                    .withNamespace("default")
                    .withName(old.getMetadata().getName())
                    .build());
            assertThat(client.resource(old).dryRun().create().getAdditionalProperties())
                    .isEqualTo(old.getAdditionalProperties());
        }
    }

    private void theSchemasNowKeepStringMapsAndTags() {
        api.kubectl(
                "",
                "patch",
                "--namespace",
                BROKER,
                "bac",
                JUPYTER,
                "--type=merge",
                "-p",
                "{\"spec\":{\"metadata\":{\"team\":\"lab\"}}}");
        api.kubectl(
                "",
                "patch",
                "--namespace",
                BROKER,
                "bauc",
                JUPYTER + "-" + id(BOB),
                "--type=merge",
                "-p",
                "{\"spec\":{\"tags\":[\"2\"]}}");
        assertThat(specs(BrokerAppConfig.class, BROKER)
                        .get(JUPYTER)
                        .at("/metadata/team")
                        .asString())
                .isEqualTo("lab");
        assertThat(specs(BrokerAppUserConfig.class, BROKER)
                        .get(JUPYTER + "-" + id(BOB))
                        .path("tags"))
                .hasToString("[\"2\"]");
    }

    /** Leaves what a launch with a home leaves. The old schema drops the param that asked for the home. */
    private void launchAsSelkies(String user, String tier, boolean running) {
        Choices choices = new Choices(tier, null, null, Map.of("enablePersistence", "true"));
        String made = rendered(JUPYTER, user, choices, running ? "Namespace|Service|StatefulSet" : "Namespace");
        api.kubectl(made + """
                ---
                apiVersion: gcp.solutions/v1
                kind: BrokerAppUserConfig
                metadata: {name: jupyter-notebook-%1$s, namespace: user-%1$s}
                spec: {appName: jupyter-notebook, user: %2$s, nodeTier: %3$s, params: {enablePersistence: "true"},
                  imageRepo: gcr.io/cloud-solutions-images/jupyterhub, imageTag: "1.0"}
                ---
                apiVersion: v1
                kind: PersistentVolumeClaim
                metadata: {name: persist-jupyter-notebook-%1$s-jupyter-0, namespace: user-%1$s}
                spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 50Gi}}}
                """.formatted(id(user), user, tier), "create", "--validate=false", "-f", "-");
    }

    /** The objects of some kinds, out of all that Selkies applies for the app and the user. */
    private String rendered(String name, String user, Choices choices, String kinds) {
        App app = new App(
                Stored.read(
                        Samples.metadata(name),
                        specs(BrokerAppConfig.class, BROKER).get(name),
                        null,
                        AppSpec.class,
                        AppStatus.class),
                null);
        Bundles bundles = Bundles.of(
                app.spec(),
                map -> Optional.of(client.configMaps()
                        .inNamespace(BROKER)
                        .withName(map)
                        .require()
                        .getData()));
        Tenant tenant = new Tenant(user, user, id(user), "cookie", "abc-defg-hij", false, choices, List.of());
        return BundleCheck.stages(app, Surroundings.SAMPLE, tenant).stream()
                .flatMap(stage -> Renderer.render(stage, bundles).all().stream())
                .filter(object -> object.path("kind").asString().matches(kinds))
                .map(YamlWriter::document)
                .collect(Collectors.joining());
    }

    private String migrate(boolean dryRun) {
        StringJoiner lines = new StringJoiner("\n");
        new Migration(client, BROKER, lines::add).run(dryRun);
        return lines.toString();
    }

    /** The resource version of everything that a migration could touch. */
    private Map<String, String> versions() {
        return Stream.<List<? extends HasMetadata>>of(
                        objects(BrokerAppConfig.class),
                        objects(BrokerAppUserConfig.class),
                        client.supports(BrokerUser.class) ? objects(BrokerUser.class) : List.of(),
                        client.namespaces().withLabel(Inventory.MANAGED_BY).list().getItems().stream()
                                .filter(each -> !each.getMetadata().getName().equals(BROKER))
                                .toList(),
                        client.pods().inAnyNamespace().list().getItems(),
                        client.apps().statefulSets().inAnyNamespace().list().getItems(),
                        client.persistentVolumeClaims().inAnyNamespace().list().getItems())
                .flatMap(List::stream)
                .collect(Collectors.toMap(
                        object -> object.getKind() + " " + Inventory.path(object.getMetadata()),
                        object -> object.getMetadata().getResourceVersion(),
                        (a, b) -> a,
                        TreeMap::new));
    }

    private Map<String, JsonNode> specs(Class<? extends HasMetadata> kind, String namespace) {
        return objects(kind).stream()
                .filter(object -> object.getMetadata().getNamespace().equals(namespace))
                .collect(Collectors.toMap(
                        object -> object.getMetadata().getName(),
                        object -> Json.tree(object.getAdditionalProperties().get("spec"))));
    }

    private List<GenericKubernetesResource> objects(Class<? extends HasMetadata> kind) {
        return client.genericKubernetesResources(ResourceDefinitionContext.fromResourceType(kind))
                .inAnyNamespace()
                .list()
                .getItems();
    }

    private static JsonNode tree(String yaml) {
        return Json.tree(Samples.yaml(yaml));
    }

    private static String id(String user) {
        return Digests.sha1(user).substring(0, 10);
    }

    private static List<Path> list(Path folder) throws IOException {
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.toList();
        }
    }
}

package dev.podbroker.selkies.migrate;

import static dev.podbroker.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.podbroker.crds.BrokerAppConfig;
import dev.podbroker.crds.BrokerAppUserConfig;
import dev.podbroker.crds.BrokerUser;
import dev.podbroker.crds.Condition;
import dev.podbroker.identity.User;
import dev.podbroker.selkies.BundleSessions;
import dev.podbroker.server.BrokerServer;
import dev.podbroker.settings.BrokerSettings;
import dev.podbroker.store.Json;
import dev.podbroker.testing.Client;
import dev.podbroker.testing.Prerequisites;
import dev.podbroker.testing.SampleBundles;
import dev.podbroker.testing.Samples;
import dev.podbroker.testing.SharedData;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.context.ConfigurableApplicationContext;
import tools.jackson.databind.JsonNode;

/** The steps of the move from Selkies, in the guide's order. */
class MovingOverIT extends SelkiesFixture {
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

    private static JsonNode tree(String yaml) {
        return Json.tree(Samples.yaml(yaml));
    }
}

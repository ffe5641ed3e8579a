package dev.podbroker.selkies.migrate;

import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Choices;
import dev.podbroker.cluster.BareApiServer;
import dev.podbroker.crds.AppSpec;
import dev.podbroker.crds.AppStatus;
import dev.podbroker.crds.BrokerAppConfig;
import dev.podbroker.selkies.bundle.BundleCheck;
import dev.podbroker.selkies.bundle.Bundles;
import dev.podbroker.selkies.bundle.Renderer;
import dev.podbroker.selkies.bundle.Surroundings;
import dev.podbroker.selkies.bundle.Tenant;
import dev.podbroker.selkies.kustomize.YamlWriter;
import dev.podbroker.store.Digests;
import dev.podbroker.store.Json;
import dev.podbroker.store.Stored;
import dev.podbroker.testing.Samples;
import dev.podbroker.testing.SharedData;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import tools.jackson.databind.JsonNode;

/** A cluster as Selkies leaves it, on a real API server. */
abstract class SelkiesFixture {
    static final String BROKER = "pod-broker-system";
    static final String JUPYTER = "jupyter-notebook";
    static final String ADA = "Ada@Example.com";
    static final String BOB = "bob@example.com";
    static final String CLEO = "Cleo@example.com";

    BareApiServer api;
    KubernetesClient client;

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

    Map<String, JsonNode> specs(Class<? extends HasMetadata> kind, String namespace) {
        return objects(kind).stream()
                .filter(object -> object.getMetadata().getNamespace().equals(namespace))
                .collect(Collectors.toMap(
                        object -> object.getMetadata().getName(),
                        object -> Json.tree(object.getAdditionalProperties().get("spec"))));
    }

    List<GenericKubernetesResource> objects(Class<? extends HasMetadata> kind) {
        return client.genericKubernetesResources(ResourceDefinitionContext.fromResourceType(kind))
                .inAnyNamespace()
                .list()
                .getItems();
    }

    static String id(String user) {
        return Digests.sha1(user).substring(0, 10);
    }

    static List<Path> list(Path folder) throws IOException {
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.toList();
        }
    }
}

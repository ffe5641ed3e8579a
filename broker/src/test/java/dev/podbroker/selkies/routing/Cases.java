package dev.podbroker.selkies.routing;

import dev.podbroker.selkies.SelkiesSettings;
import dev.podbroker.settings.Routing;
import dev.podbroker.store.Json;
import dev.podbroker.testing.SharedData;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** What Selkies itself rendered for its sample apps. */
public final class Cases {
    public static final SelkiesSettings SETTINGS = SelkiesSettings.NONE.withDefaults("broker.example.com");

    private Cases() {}

    private static List<JsonNode> objects(String name) throws IOException {
        return parse(Files.readString(SharedData.of("selkies/cases/" + name + "/expected.yaml")));
    }

    static List<JsonNode> parse(String documents) {
        KubernetesSerialization yaml = new KubernetesSerialization();
        return Arrays.stream(documents.split("(?m)^---$", -1))
                .filter(document -> document.contains("kind:"))
                .map(document -> Json.tree(yaml.unmarshal("---\n" + document, Map.class)))
                .toList();
    }

    static JsonNode context(String name) throws IOException {
        return Json.parse(Files.readString(SharedData.of("selkies/cases/" + name + "/context.json")), JsonNode.class)
                .path("context");
    }

    public static Translation translate(String name) throws IOException {
        JsonNode context = context(name);
        return VirtualServices.translate(
                objects(name),
                new Scope(
                        context.path("App").asString(),
                        context.path("Namespace").asString(),
                        context.path("CookieValue").asString(""),
                        SETTINGS,
                        Routing.PATH));
    }

    /** A running pod that is not yet Ready, whose UID is its name. */
    public static Pod pod(String name, String ip, Map<String, String> labels) {
        return new PodBuilder()
                .withNewMetadata()
                .withName(name)
                .withUid(name)
                .withLabels(labels)
                .endMetadata()
                .withNewSpec()
                .addNewContainer()
                .addNewPort()
                .withName("web")
                .withContainerPort(8082)
                .endPort()
                .endContainer()
                .endSpec()
                .withNewStatus()
                .withPhase("Running")
                .withPodIP(ip)
                .endStatus()
                .build();
    }
}

package dev.podbroker.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.catalog.Tier;
import dev.podbroker.gke.Terraform;
import dev.podbroker.settings.BrokerSettings;
import dev.podbroker.store.Json;
import dev.podbroker.testing.SharedData;
import io.fabric8.kubernetes.api.model.Affinity;
import io.fabric8.kubernetes.api.model.NodeAffinity;
import io.fabric8.kubernetes.api.model.NodeSelectorRequirement;
import io.fabric8.kubernetes.api.model.PodSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import tools.jackson.databind.JsonNode;

/** Holds the pools that Terraform makes against what pods select and tolerate. */
class GkeTiersIT {
    private final List<JsonNode> pools =
            Terraform.get().scenario("gpu_and_turn").resources("google_container_node_pool.");

    @ParameterizedTest
    @ValueSource(strings = {"tier1", "tier2", "gpu"})
    void aSessionFitsThePoolOfItsTierAlone(String nodeLabel) {
        assertThat(poolsFor(session(nodeLabel))).containsExactly(nodeLabel);
    }

    @Test
    void aPodWithNoTierStaysOffTheTiers() {
        assertThat(poolsFor(session(null))).containsExactly("system");
    }

    @ParameterizedTest
    @CsvSource({
        "jupyter-default, tier1",
        "jupyter-persistent-ludicrous, tier2",
        "vdi-xfce-default, tier1",
        "vdi-gpu-audio-joystick, gpu-cos"
    })
    void aSelkiesBundleFitsThePoolOfItsTierAlone(String name, String pool) throws IOException {
        String yaml = Files.readString(SharedData.of("selkies/cases/" + name + "/expected.yaml"));
        List<PodSpec> pods = new ArrayList<>();
        for (Object document : new Load(LoadSettings.builder().build()).loadAllFromString(yaml)) {
            JsonNode object = Json.tree(document);
            if (object.path("kind").asString("").equals("StatefulSet")) {
                pods.add(Json.convert(object.at("/spec/template/spec"), PodSpec.class));
            }
        }

        assertThat(pods)
                .isNotEmpty()
                .allSatisfy(pod -> assertThat(poolsFor(pod)).containsExactly(pool));
    }

    private static PodSpec session(String nodeLabel) {
        PodSpec pod = new PodSpec();
        new TierFit(new Tier("any", nodeLabel, Map.of(), Map.of(), null, null, null), BrokerSettings.Pods.DEFAULTS)
                .schedule(pod);
        return pod;
    }

    private List<String> poolsFor(PodSpec pod) {
        return pools.stream()
                .filter(pool -> selects(pod, labels(pool)))
                .filter(pool -> pool.at("/node_config/0/taint").valueStream().allMatch(taint -> tolerates(pod, taint)))
                .map(pool -> pool.path("name").asString())
                .toList();
    }

    private static Map<String, String> labels(JsonNode pool) {
        Map<String, String> labels = new HashMap<>();
        labels.put("cloud.google.com/gke-nodepool", pool.path("name").asString());
        pool.at("/node_config/0/labels").forEachEntry((key, value) -> labels.put(key, value.asString()));
        return labels;
    }

    private static boolean selects(PodSpec pod, Map<String, String> labels) {
        List<NodeSelectorRequirement> required = Optional.ofNullable(pod.getAffinity())
                .map(Affinity::getNodeAffinity)
                .map(NodeAffinity::getRequiredDuringSchedulingIgnoredDuringExecution)
                .map(selector -> selector.getNodeSelectorTerms().get(0).getMatchExpressions())
                .orElse(List.of());
        return labels.entrySet().containsAll(pod.getNodeSelector().entrySet())
                && required.stream()
                        .allMatch(rule -> rule.getOperator().equals("Exists")
                                ? labels.containsKey(rule.getKey())
                                : rule.getValues().contains(labels.get(rule.getKey())));
    }

    private static boolean tolerates(PodSpec pod, JsonNode taint) {
        return pod.getTolerations().stream()
                .filter(toleration -> taint.path("key").asString().equals(toleration.getKey()))
                .anyMatch(toleration -> "Exists".equals(toleration.getOperator())
                        || taint.path("value").asString().equals(toleration.getValue()));
    }
}

package dev.podbroker.selkies.routing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.settings.PodApiSettings;
import dev.podbroker.testing.Prerequisites;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** The chart's way from Istio's old host name to the port for pods. */
class IstioAliasTest {
    @TempDir
    Path folder;

    @Test
    void theOldNameLeadsFromPort80ToThePortForPodsWhichAdmitsThem() throws Exception {
        List<JsonNode> objects = Cases.parse(render("selkies.enabled=true,selkies.istioAlias=true"));

        JsonNode alias = find(objects, "Service", "istio-ingressgateway");
        String[] name = alias.at("/spec/externalName").asString().split("\\.", 2);
        JsonNode service = find(objects, "Service", name[0]);
        JsonNode gateway = find(objects, "Deployment", "pod-broker-gateway").at("/spec/template");

        assertThat(alias.at("/metadata/namespace").asString()).isEqualTo("istio-system");
        assertThat(name[1]).isEqualTo("apps.svc.cluster.local");
        assertThat(service.at("/spec/ports/0/port").asInt()).isEqualTo(80);
        assertThat(gateway.at("/metadata/labels").properties())
                .containsAll(service.at("/spec/selector").properties());
        assertThat(gateway.at("/spec/containers/0/ports"))
                .filteredOn(port -> port.path("name").equals(service.at("/spec/ports/0/targetPort")))
                .singleElement()
                .matches(port -> port.path("containerPort").asInt() == PodApiSettings.USUAL_PORT);
        assertThat(find(objects, "NetworkPolicy", "pod-broker-gateway").at("/spec/ingress"))
                .filteredOn(rule -> rule.at("/ports/0/port").asInt() == PodApiSettings.USUAL_PORT)
                .singleElement()
                .asString()
                .contains("reservation-broker");
        assertThat(gateway.at("/spec/containers/0/envFrom/0/configMapRef/name").asString())
                .isEqualTo("pod-broker-config");
    }

    @Test
    void istiosNamespaceIsLeftAloneUnlessAskedFor() throws Exception {
        assertThat(render("selkies.enabled=true")).contains("kind: Deployment").doesNotContain("istio-system");
        assertThat(render("selkies.istioAlias=true")).contains("selkies.istioAlias needs selkies.enabled");
    }

    /** The objects, or else Helm's complaint. */
    private String render(String values) throws IOException, InterruptedException {
        Path output = folder.resolve("output");
        Process helm = new ProcessBuilder(
                        Prerequisites.program("helm").toString(),
                        "template",
                        "pod-broker",
                        Prerequisites.checkout()
                                .resolve("infra/helm/pod-broker")
                                .toString(),
                        "--namespace=apps",
                        "--set=auth.mode=token," + values)
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            assertThat(helm.waitFor(2, TimeUnit.MINUTES)).isTrue();
        } finally {
            helm.destroy();
        }
        return Files.readString(output);
    }

    private static JsonNode find(List<JsonNode> objects, String kind, String name) {
        return objects.stream()
                .filter(object -> object.path("kind").asString().equals(kind)
                        && object.at("/metadata/name").asString().equals(name))
                .findFirst()
                .orElseThrow();
    }
}

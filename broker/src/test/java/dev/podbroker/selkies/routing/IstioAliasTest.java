package dev.podbroker.selkies.routing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.settings.PodApiSettings;
import dev.podbroker.testing.ToolRun;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** The chart's way from Istio's old host name to the port for pods. */
class IstioAliasTest {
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
    private static String render(String values) {
        return ToolRun.template("--namespace=apps", "--set=auth.mode=token," + values)
                .output();
    }

    private static JsonNode find(List<JsonNode> objects, String kind, String name) {
        return objects.stream()
                .filter(object -> object.path("kind").asString().equals(kind)
                        && object.at("/metadata/name").asString().equals(name))
                .findFirst()
                .orElseThrow();
    }
}

package dev.podbroker.kubernetes;

import static dev.podbroker.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.settings.NodeSettings;
import dev.podbroker.store.Json;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.apps.DaemonSet;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** An app's status tells of its pre-pulling. The test plays the DaemonSet controller and the kubelet. */
class PrePullFaultsTest extends DomainsFixture {
    @Test
    void anImageThatWillNotComeOrARefusedDaemonSetIsAConditionOfItsOwnAppUntilItIsMended() {
        api.kubectl("", "-n", NAMESPACE, "create", "serviceaccount", "puller");
        api.apply(NAMESPACE, Json.text(NodeHelpers.priorityClass()));
        tiered("lab", "");
        tiered("notes", "");
        tiered("refused", ", podTemplate: {spec: {nodeSelector: {a: no label}}}");
        lead(settings("https", "acme"), NodeSettings.PrePull.TIERS);
        awaitConditions("refused", "ImagesPulled False PrePullRefused");

        startPullerOf("lab");
        kubeletSays("ImagePullBackOff", "Back-off pulling image images.invalid/lab");
        awaitConditions("lab", "ImagesPulled False PrePullFailed");
        kubeletSays("ErrImagePull", "not found");
        eventually()
                .until(
                        () -> api.kubectl("", "-n", NAMESPACE, "get", "bac", "lab", "-o", "jsonpath={..message}"),
                        said -> said.contains("The node one cannot pull images.invalid/lab: not found"));
        assertThat(conditions("notes")).containsExactly("Ready True Ready");

        kubeletSays("ContainerCreating", "");
        tiered("refused", "");
        for (String app : List.of("lab", "refused")) {
            eventually().until(() -> conditions(app), List.of("Ready True Ready")::equals);
        }
    }

    private void tiered(String name, String more) {
        api.apply(NAMESPACE, """
                apiVersion: gcp.solutions/v1
                kind: BrokerAppConfig
                metadata: {name: %1$s}
                spec: {defaultRepo: images.invalid/%1$s, container: {port: 80}, nodeTiers: [{name: a, nodeLabel: a}]%2$s}
                """.formatted(name, more));
    }

    private void startPullerOf(String app) {
        PodTemplateSpec template =
                api.admin().resources(DaemonSet.class).inNamespace(NAMESPACE).list().getItems().stream()
                        .filter(set -> set.getMetadata().getName().startsWith("pre-pull-" + app))
                        .findFirst()
                        .orElseThrow()
                        .getSpec()
                        .getTemplate();
        api.admin()
                .resource(new PodBuilder()
                        .withNewMetadataLike(template.getMetadata())
                        .withNamespace(NAMESPACE)
                        .withName("puller")
                        .endMetadata()
                        .withNewSpecLike(template.getSpec())
                        .withNodeName("one")
                        .withServiceAccountName("puller")
                        .endSpec()
                        .build())
                .create();
    }

    private void kubeletSays(String reason, String message) {
        Map<String, Object> container = Map.of(
                "name", "image",
                "image", "images.invalid/lab",
                "state", Map.of("waiting", Map.of("reason", reason, "message", message)));
        String patch = Json.text(Map.of("status", Map.of("containerStatuses", List.of(container))));
        api.kubectl("", "-n", NAMESPACE, "patch", "pod", "puller", "--subresource=status", "--type=merge", "-p", patch);
    }
}

package dev.podbroker.cluster;

import static dev.podbroker.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Pre-pulling and placeholders on a real node, in a namespace that admits only {@code restricted} pods. */
class NodesIT extends ClusterFixture {
    private static final String RESTRICTED = "pod-security.kubernetes.io/enforce";

    private final String tier = unique("tier");

    @BeforeEach
    void setANodeAside() {
        installation.kubectl("label", "namespace", installation.namespace, RESTRICTED + "=restricted");
        installation.kubectl("label", "nodes", "--all", "app.broker/tier=" + tier);
    }

    @AfterEach
    void giveItBack() {
        if (installation != null) {
            installation.kubectl("label", "nodes", "--all", "app.broker/tier-");
            installation.kubectl("label", "namespace", installation.namespace, RESTRICTED + "-");
        }
    }

    @Test
    void imagesArePulledBeforeAnySessionAndABadOneHoldsUpNoOther() throws Exception {
        installation.cluster.requireNodeNetwork();
        String app = unique("pulled");
        String tiers = "nodeTiers: [{name: own, nodeLabel: " + tier + "}]\n";
        String missing = Cluster.BUSYBOX + ":no-such-tag";
        String broken = addApp("", tiers + "podTemplate: {spec: {containers: [{name: app, image: " + missing + "}]}}");
        String pullSecret = unique("pull");
        String shellLess;
        String first;
        try (SlowRegistry closed = new SlowRegistry("pause", "ada:password");
                SlowRegistry open = new SlowRegistry()) {
            closed.release();
            open.release();
            shellLess = closed.repository() + ":1";
            first = open.repository() + ":1";
            installation.kubectl(
                    "create",
                    "secret",
                    "docker-registry",
                    pullSecret,
                    "--docker-server=" + closed.repository(),
                    "--docker-username=ada",
                    "--docker-password=password");
            applyApp(app, web(app, "", tiers + """
                    podTemplate:
                      spec:
                        initContainers: [{name: first, image: "%s", command: ["true"]}]
                        containers: [{name: shell-less, image: "%s"}]
                    """.formatted(first, shellLess)));

            eventually()
                    .untilAsserted(() -> assertThat(pullers())
                            .isEqualTo(Map.of(
                                    Cluster.BUSYBOX + ":1",
                                    "running",
                                    shellLess,
                                    "running",
                                    first,
                                    "running",
                                    missing,
                                    "waiting")));
            eventually().untilAsserted(() -> assertThat(pullFault(broken)).contains("cannot pull " + missing));
            assertThat(pullFault(app)).isEmpty();
        } finally {
            installation.kubectl("delete", "secret", pullSecret, "--ignore-not-found");
        }

        person().client().run(app); // Both registries are gone.

        installation.kubectl("delete", "bac", broken);
        applyApp(app, web(app, "", tiers));
        eventually().untilAsserted(() -> assertThat(pullers()).containsOnlyKeys(Cluster.BUSYBOX + ":1"));
        applyApp(app, web(app, "", tiers + "disabled: true"));
        eventually().until(() -> helpers("pre-pull").isEmpty());
    }

    @Test
    void aSessionPreemptsAPlaceholderWhoseSuccessorWaitsForANewNode() {
        String gpu = "example.com/" + tier;
        offer(gpu, "\"1\"");
        try {
            String app = addApp("", """
                    nodeTiers:
                      - name: gpu
                        nodeLabel: %s
                        resources: {limits: {%s: 1}}
                        placeholders: {schedule: {timeZone: UTC, windows: [{from: "00:00", to: "24:00", size: 1}]}}
                    """.formatted(tier, gpu));
            eventually().until(this::placeholderPhases, List.of("Running")::equals);
            String holder = helpers("placeholder").get(0).getMetadata().getUid();

            person().client().run(app);

            eventually().until(this::placeholderPhases, List.of("Pending")::equals);
            eventually()
                    .untilAsserted(() -> assertThat(admin.v1()
                                    .events()
                                    .inNamespace(installation.namespace)
                                    .withField("involvedObject.uid", holder)
                                    .list()
                                    .getItems())
                            .map(Event::getReason)
                            .contains("Preempted"));

            installation.kubectl("scale", "deployment", "-l", "app.broker/node-helper", "--replicas=0");
            eventually()
                    .until(
                            () -> installation.kubectl("get", "deployment", "-o", "jsonpath={.items[*].spec.replicas}"),
                            "1"::equals);
            installation.kubectl("delete", "bac", app);
            eventually().until(() -> helpers("placeholder").isEmpty());
        } finally {
            offer(gpu, "null");
        }
    }

    /** Tells the scheduler that the node has this much of a resource, as a device plug-in would. */
    private void offer(String resource, String amount) {
        String patch = "{\"status\": {\"capacity\": {\"%1$s\": %2$s}, \"allocatable\": {\"%1$s\": %2$s}}}";
        admin.nodes()
                .resources()
                .forEach(node -> node.subresource("status")
                        .patch(PatchContext.of(PatchType.JSON_MERGE), patch.formatted(resource, amount)));
    }

    private String pullFault(String app) {
        return installation.kubectl(
                "get", "bac", app, "-o", "jsonpath={.status.conditions[?(@.type=='ImagesPulled')].message}");
    }

    /** The state of each puller, by its image. */
    private Map<String, String> pullers() {
        Map<String, String> states = new HashMap<>();
        for (Pod pod : helpers("pre-pull")) {
            for (ContainerStatus status : pod.getStatus().getContainerStatuses()) {
                String state = status.getState().getRunning() == null ? "waiting" : "running";
                states.put(
                        pod.getSpec().getContainers().get(0).getImage(),
                        status.getRestartCount() == 0 ? state : "restarted");
            }
        }
        return states;
    }

    private List<String> placeholderPhases() {
        return helpers("placeholder").stream()
                .map(pod -> pod.getStatus().getPhase())
                .toList();
    }

    private List<Pod> helpers(String kind) {
        return admin
                .pods()
                .inNamespace(installation.namespace)
                .withLabel("app.broker/node-helper", kind)
                .list()
                .getItems()
                .stream()
                .filter(pod -> tier.equals(pod.getSpec().getNodeSelector().get("app.broker/tier")))
                .toList();
    }
}

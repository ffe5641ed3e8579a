package dev.podbroker.kubernetes;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Headroom;
import dev.podbroker.catalog.Tier;
import dev.podbroker.settings.NodeSettings;
import dev.podbroker.store.Json;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.DeploymentBuilder;
import java.time.Instant;
import java.util.List;

/**
 * The Deployments that keep room for sessions. Each pod is as large as a session and does nothing. A session preempts
 * one, and its replacement, pending, makes the autoscaler add a node.
 */
record Placeholders(SessionObjects objects, NodeSettings settings) {
    static final String KIND = "placeholder";

    /** Process 1 ignores a signal that it has no handler for, and a session is waiting for this one to end. */
    private static final String WAIT = "trap 'exit 0' TERM; sleep " + Integer.MAX_VALUE + " & wait";

    List<Deployment> of(App app, List<String> pullSecrets, Instant now) {
        return Headroom.of(app).stream()
                .map(room -> deployment(app, room.tier(), room.sizeAt(now), pullSecrets))
                .toList();
    }

    private Deployment deployment(App app, Tier tier, int size, List<String> pullSecrets) {
        PodSpec session = new TierFit(tier, objects.defaults()).outline(app);
        PodSpec spec = NodeHelpers.placedLike(session);
        spec.setRuntimeClassName(session.getRuntimeClassName());
        spec.setSchedulerName(session.getSchedulerName());
        spec.setResources(session.getResources());
        // Container for container, so that the scheduler comes to the same sum.
        spec.setInitContainers(session.getInitContainers().stream()
                .map(each -> standIn(each, "Always".equals(each.getRestartPolicy()) ? WAIT : "true"))
                .toList());
        spec.setContainers(session.getContainers().stream()
                .map(each -> standIn(each, WAIT))
                .toList());
        ObjectMeta metadata = NodeHelpers.metadata(
                objects.broker(), KIND, app.name() + "-" + tier.name(), Json.digest(app.name(), tier.name()));
        return new DeploymentBuilder()
                .withMetadata(metadata)
                .withNewSpec()
                .withReplicas(size)
                .withSelector(NodeHelpers.selector(metadata))
                .withTemplate(NodeHelpers.template(metadata, spec, pullSecrets))
                .withRevisionHistoryLimit(0)
                .withNewStrategy()
                .withType("Recreate") // A rolling update would ask for more nodes.
                .endStrategy()
                .endSpec()
                .build();
    }

    private Container standIn(Container real, String script) {
        ResourceRequirements size = requireNonNullElse(real.getResources(), new ResourceRequirements());
        return NodeHelpers.container(real.getName(), settings.helperImage(), "sh", "-c", script)
                .withRestartPolicy("Always".equals(real.getRestartPolicy()) ? "Always" : null)
                .withNewResources()
                .withRequests(size.getRequests())
                .withLimits(size.getLimits())
                .endResources()
                .build();
    }
}

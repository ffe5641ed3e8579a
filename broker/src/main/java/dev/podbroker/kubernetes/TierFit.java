package dev.podbroker.kubernetes;

import static java.util.Objects.requireNonNull;

import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Options;
import dev.podbroker.catalog.Tier;
import dev.podbroker.settings.BrokerSettings;
import dev.podbroker.store.Json;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.api.model.Toleration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** What a tier means for a pod: the nodes that it may run on, and the room that it takes there. */
record TierFit(Tier tier, BrokerSettings.Pods defaults) {
    /** Stands in for the tier of an app that has none. */
    static final Tier ANYWHERE = new Tier("", null, Map.of(), Map.of(), null, null, null);

    private static final String SCRATCH = "ephemeral-storage";
    /** Without a request of its own the scratch limit would be reserved whole, and fill nodes early. */
    private static final Quantity SCRATCH_REQUEST = new Quantity("64Mi");

    ResourceRequirements resources() {
        Map<String, Quantity> requests = new TreeMap<>(tier.requests());
        Map<String, Quantity> limits = new TreeMap<>(tier.limits());
        Quantity scratch = new Quantity(defaults.scratchLimit());
        limits.putIfAbsent(SCRATCH, Collections.max(List.of(scratch, requests.getOrDefault(SCRATCH, scratch))));
        requests.putIfAbsent(SCRATCH, Collections.min(List.of(SCRATCH_REQUEST, requireNonNull(limits.get(SCRATCH)))));
        // Kubernetes wants a limit for each extended resource, equal to its request.
        extendedResources().forEach(name -> limits.computeIfAbsent(name, requests::get));
        ResourceRequirements resources = new ResourceRequirements();
        resources.setRequests(requests);
        resources.setLimits(limits);
        return resources;
    }

    void schedule(PodSpec spec) {
        if (tier.nodeLabel() != null) {
            spec.setNodeSelector(Map.of(Names.TIER_LABEL, tier.nodeLabel()));
            spec.getTolerations().add(toleration(Names.TIER_LABEL, tier.nodeLabel()));
        }
        // Nodes with GPUs are tainted with the name of that resource.
        extendedResources().forEach(name -> spec.getTolerations().add(toleration(name, null)));
    }

    /** The images, sizes and placement of the app's sessions on this tier, with its podTemplate laid over them. */
    PodSpec outline(App app) {
        Container container = new Container();
        container.setName(Names.APP_CONTAINER);
        container.setImage(
                new Options(tier, app.spec().defaultTag, Map.of()).image(requireNonNull(app.spec().defaultRepo)));
        container.setResources(resources());
        PodSpec spec = new PodSpec();
        spec.setContainers(List.of(container));
        schedule(spec);
        JsonNode template = Json.tree(app.spec().podTemplate).path("spec");
        return template.isObject()
                ? Json.convert(StrategicMerge.merge(Json.tree(spec), template), PodSpec.class)
                : spec;
    }

    private List<String> extendedResources() {
        return Stream.concat(tier.requests().keySet().stream(), tier.limits().keySet().stream())
                .filter(name -> name.contains("/"))
                .distinct()
                .sorted()
                .toList();
    }

    private static Toleration toleration(String key, @Nullable String value) {
        return new Toleration("NoSchedule", key, value == null ? "Exists" : "Equal", null, value);
    }
}

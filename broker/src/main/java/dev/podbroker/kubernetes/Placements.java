package dev.podbroker.kubernetes;

import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Tier;
import dev.podbroker.settings.BrokerSettings;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.PodSpec;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What the pods of an app ask of nodes. */
public final class Placements {
    public static final String TIER_LABEL = Names.TIER_LABEL;

    private Placements() {}

    /** The selector, tolerations and containers for each tier of a sound app. One with no tiers has one with no name. */
    public static Map<Tier, PodSpec> of(App app) {
        Map<Tier, PodSpec> placements = new LinkedHashMap<>();
        for (Tier tier : app.tiers().isEmpty() ? List.of(TierFit.ANYWHERE) : app.tiers()) {
            TierFit fit = new TierFit(tier, BrokerSettings.Pods.DEFAULTS);
            placements.put(tier, app.spec().defaultRepo == null ? bare(fit) : fit.outline(app));
        }
        return placements;
    }

    private static PodSpec bare(TierFit fit) {
        Container container = new Container();
        container.setResources(fit.resources());
        PodSpec spec = new PodSpec();
        spec.setContainers(List.of(container));
        fit.schedule(spec);
        return spec;
    }
}

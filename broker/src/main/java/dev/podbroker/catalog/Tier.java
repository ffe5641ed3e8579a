package dev.podbroker.catalog;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.crds.NodeTier;
import dev.podbroker.identity.Caller;
import io.fabric8.kubernetes.api.model.Quantity;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A machine size, with its defaults filled in. */
public record Tier(
        String name,
        @Nullable String nodeLabel,
        Map<String, Quantity> requests,
        Map<String, Quantity> limits,
        @Nullable List<String> groups,
        @Nullable Double costPerHour,
        @Nullable Integer maxSessions) {

    static Tier of(NodeTier tier) {
        NodeTier.Resources resources = requireNonNullElse(tier.resources, new NodeTier.Resources());
        return new Tier(
                requireNonNullElse(tier.name, ""),
                tier.nodeLabel == null || tier.nodeLabel.isEmpty() ? null : tier.nodeLabel,
                requireNonNullElse(resources.requests, Map.of()),
                requireNonNullElse(resources.limits, Map.of()),
                tier.authorizedGroups,
                tier.costPerHour,
                tier.maxSessions);
    }

    public AccessRule.Verdict judge(Caller caller) {
        if (groups == null || !Collections.disjoint(groups, caller.groups())) {
            return AccessRule.Verdict.ALLOWED;
        }
        if (!Collections.disjoint(groups, caller.staleGroups())) {
            return AccessRule.Verdict.UNCONFIRMED;
        }
        return groups.stream().allMatch(String::isBlank) ? AccessRule.Verdict.UNDECIDED : AccessRule.Verdict.EXCLUDED;
    }

    public boolean admits(Caller caller) {
        return judge(caller) == AccessRule.Verdict.ALLOWED;
    }
}

package dev.podbroker.web;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Tier;
import dev.podbroker.crds.Phase;
import dev.podbroker.settings.Limits;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How full each tier is. Sessions are counted as the limits count them.
 *
 * @param items each app's tiers
 * @param nodeLabels the kinds of node, across all apps
 * @param total all sessions, on a tier or not
 */
record TierUse(List<OfApp> items, List<OfNodes> nodeLabels, Load total) {
    /**
     * @param limit null if there is none
     * @param costPerHour of the sessions in use, at today's prices
     */
    record Load(long inUse, @Nullable Integer limit, long queued, BigDecimal costPerHour) {}

    /** @param removed whether the app no longer has the tier, although sessions still run on it */
    record OfApp(
            String app,
            String name,
            @Nullable String nodeLabel,
            List<String> specs,
            @Nullable Double costPerHour,
            @Nullable List<String> authorizedGroups,
            boolean removed,
            Load load) {}

    record OfNodes(String nodeLabel, List<String> apps, Load load) {}

    private record Key(String app, String tier) {
        static Key of(AdminSession session) {
            return new Key(session.app(), requireNonNullElse(session.nodeTier(), ""));
        }
    }

    static TierUse of(Collection<App> apps, List<AdminSession> all, Limits limits) {
        List<AdminSession> sessions = all.stream()
                .filter(session -> session.holdsRoom() || session.phase() == Phase.QUEUED)
                .toList();
        Map<Key, Tier> tiers = new LinkedHashMap<>();
        apps.forEach(app -> app.tiers().forEach(tier -> tiers.put(new Key(app.name(), tier.name()), tier)));
        Map<Key, List<AdminSession>> byTier = sessions.stream().collect(Collectors.groupingBy(Key::of));

        List<OfApp> items = new ArrayList<>();
        tiers.forEach((key, tier) -> items.add(new OfApp(
                key.app(),
                key.tier(),
                tier.nodeLabel(),
                TierLabel.of(Offer.Size.of(tier)).specs(),
                tier.costPerHour(),
                tier.groups(),
                false,
                loadOf(byTier.getOrDefault(key, List.of()), tier.maxSessions(), tiers))));
        byTier.forEach((key, on) -> {
            if (!key.tier().isEmpty() && !tiers.containsKey(key)) {
                items.add(new OfApp(
                        key.app(),
                        key.tier(),
                        on.get(0).nodeLabel(),
                        List.of(),
                        null,
                        null,
                        true,
                        loadOf(on, null, tiers)));
            }
        });
        items.sort(Comparator.comparing(OfApp::app));

        Set<String> labels = new TreeSet<>(limits.tiers().keySet());
        Stream.concat(items.stream().map(OfApp::nodeLabel), sessions.stream().map(AdminSession::nodeLabel))
                .filter(Objects::nonNull)
                .forEach(labels::add);
        List<OfNodes> nodes = labels.stream()
                .map(label -> new OfNodes(
                        label,
                        items.stream()
                                .filter(tier -> label.equals(tier.nodeLabel()))
                                .map(OfApp::app)
                                .distinct()
                                .toList(),
                        loadOf(
                                sessions.stream()
                                        .filter(session -> label.equals(session.nodeLabel()))
                                        .toList(),
                                limits.tiers().get(label),
                                tiers)))
                .toList();
        return new TierUse(items, nodes, loadOf(sessions, limits.total(), tiers));
    }

    private static Load loadOf(List<AdminSession> sessions, @Nullable Integer limit, Map<Key, Tier> tiers) {
        List<AdminSession> inUse =
                sessions.stream().filter(AdminSession::holdsRoom).toList();
        BigDecimal cost = inUse.stream()
                .flatMap(session -> Optional.ofNullable(tiers.get(Key.of(session))).map(Tier::costPerHour).stream())
                .filter(Double::isFinite)
                .map(BigDecimal::valueOf)
                .reduce(BigDecimal.ZERO, BigDecimal::add);
        long queued = sessions.stream()
                .filter(session -> session.phase() == Phase.QUEUED)
                .count();
        return new Load(inUse.size(), limit, queued, cost);
    }
}

package dev.podbroker.session;

import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The host names that the routes of instances name. Of two apps, the one with the older instance has a name. */
public final class RouteHosts {
    private record Claim(String app, Instant since, Set<String> hosts) {}

    private final Instances instances;
    private final Map<String, Claim> bySession = new HashMap<>();
    private volatile Map<String, String> apps = Map.of();

    public RouteHosts(Instances instances) {
        this.instances = instances;
        instances.watch(this::update);
        instances.all().forEach(instance -> update(instance.sessionId()));
    }

    public @Nullable String appOf(String hostName) {
        return apps.get(hostName);
    }

    private synchronized void update(String sessionId) {
        Claim claim = instances
                .find(sessionId)
                .map(RouteHosts::claimOf)
                .filter(each -> !each.hosts().isEmpty())
                .orElse(null);
        Claim before = claim == null ? bySession.remove(sessionId) : bySession.put(sessionId, claim);
        if (!Objects.equals(before, claim)) {
            Map<String, String> assigned = new HashMap<>();
            bySession.values().stream()
                    .sorted(Comparator.comparing(Claim::since).thenComparing(Claim::app))
                    .forEach(each -> each.hosts().forEach(host -> assigned.putIfAbsent(host, each.app())));
            apps = assigned;
        }
    }

    private static Claim claimOf(Instance instance) {
        return new Claim(
                instance.stamp().app(),
                instance.createdAt(),
                Stream.ofNullable(instance.routes())
                        .flatMap(List::stream)
                        .flatMap(route -> Stream.ofNullable(route.host()))
                        .collect(Collectors.toSet()));
    }
}

package dev.podbroker.session;

import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The host names that the routes of instances name. Of two apps, the one with the older instance has a name. */
public final class RouteHosts {
    private static final Comparator<Claim> OLDEST_FIRST =
            Comparator.comparing(Claim::since).thenComparing(Claim::app).thenComparing(Claim::sessionId);

    private record Claim(String sessionId, String app, Instant since, Set<String> hosts) {}

    private final Instances instances;
    private final Map<String, Claim> bySession = new HashMap<>();
    private final Map<String, NavigableSet<Claim>> byHost = new HashMap<>();
    private final Map<String, String> apps = new ConcurrentHashMap<>();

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
        if (Objects.equals(before, claim)) {
            return;
        }
        Set<String> touched = new HashSet<>();
        if (before != null) {
            before.hosts().forEach(host -> claimsTo(host).remove(before));
            touched.addAll(before.hosts());
        }
        if (claim != null) {
            claim.hosts().forEach(host -> claimsTo(host).add(claim));
            touched.addAll(claim.hosts());
        }
        touched.forEach(this::assign); // Last, so that a name which is kept is never missing.
    }

    private NavigableSet<Claim> claimsTo(String host) {
        return byHost.computeIfAbsent(host, absent -> new TreeSet<>(OLDEST_FIRST));
    }

    private void assign(String host) {
        if (claimsTo(host).isEmpty()) {
            byHost.remove(host);
            apps.remove(host);
        } else {
            apps.put(host, claimsTo(host).first().app());
        }
    }

    private static Claim claimOf(Instance instance) {
        return new Claim(
                instance.sessionId(),
                instance.stamp().app(),
                instance.createdAt(),
                Stream.ofNullable(instance.routes())
                        .flatMap(List::stream)
                        .flatMap(route -> Stream.ofNullable(route.host()))
                        .collect(Collectors.toSet()));
    }
}

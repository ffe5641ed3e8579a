package dev.podbroker.kubernetes;

import static java.util.Objects.requireNonNull;

import dev.podbroker.crds.AppSpec;
import dev.podbroker.crds.AppStatus;
import dev.podbroker.kubernetes.DomainKeeper.Need;
import dev.podbroker.session.Exposure;
import dev.podbroker.settings.RouteSettings;
import dev.podbroker.store.Shelf;
import dev.podbroker.store.StoreException;
import dev.podbroker.store.Stored;
import dev.podbroker.store.Subscription;
import dev.podbroker.work.WorkQueue;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Keeps HTTPRoutes, Certificates and ListenerSets for apps' domains.
 *
 * <p>It lists them at intervals and watches none, since their CRDs may come and go, and nothing else may wait for them.
 */
final class ClusterExposure implements Exposure {
    /** How late a change by someone else is noticed. It costs one list of each kind, and only while an app has domains. */
    static final Duration REVIEW = Duration.ofSeconds(10);

    private final Shelf<AppSpec, AppStatus> apps;
    private final Duration review;
    private final Map<String, Part> parts = new LinkedHashMap<>();

    ClusterExposure(
            KubernetesClient client,
            String broker,
            Shelf<AppSpec, AppStatus> apps,
            RouteSettings settings,
            Duration review) {
        this.apps = apps;
        this.review = review;
        for (DomainObjects kind : List.of(
                new DomainRoutes(settings, broker),
                new DomainCertificates(settings),
                new DomainListeners(settings, broker))) {
            parts.put(kind.condition(), new Part(kind.enabled(), new DomainKeeper(client, broker, kind)));
        }
    }

    /** A kind that is turned off gets one pass too, which removes what was made while it was on. */
    @Override
    public Subscription keep() {
        parts.values().forEach(part -> part.states = Map.of());
        WorkQueue queue = new WorkQueue(
                "domains", 1, key -> requireNonNull(parts.get(key)).settle());
        Subscription watch = apps.watch(app -> parts.forEach((key, part) -> {
            if (part.enabled && !part.hasSeen(app)) {
                queue.add(key);
            }
        }));
        parts.keySet().forEach(queue::add);
        return () -> {
            watch.close();
            queue.close();
        };
    }

    @Override
    public Map<String, Optional<State>> of(String app) {
        Map<String, Optional<State>> states = new LinkedHashMap<>();
        parts.forEach((condition, part) -> {
            if (part.enabled) {
                states.put(condition, Optional.ofNullable(part.states.get(app)));
            }
        });
        return states;
    }

    private static Optional<Need> needOf(Stored<AppSpec, AppStatus> app) {
        return Optional.ofNullable(app.status())
                .map(status -> status.domains)
                .filter(domains -> !domains.isEmpty())
                .map(domains -> new Need(app.name(), app.metadata().getUid(), domains));
    }

    private final class Part {
        final boolean enabled;
        final DomainKeeper keeper;
        volatile Map<String, State> states = Map.of();

        /** What the latest pass set out to do. One that fails is tried again by the queue. */
        private Map<String, Need> begun = Map.of();

        Part(boolean enabled, DomainKeeper keeper) {
            this.enabled = enabled;
            this.keeper = keeper;
        }

        synchronized boolean hasSeen(String app) {
            return apps.get(app).flatMap(ClusterExposure::needOf).equals(Optional.ofNullable(begun.get(app)));
        }

        Optional<Duration> settle() {
            List<Need> needs = begin();
            List<String> undeleted = new ArrayList<>();
            states = ApiErrors.call("domains", () -> keeper.settle(needs, undeleted::add));
            if (!undeleted.isEmpty()) {
                throw new StoreException(String.join("; ", undeleted), null);
            }
            return needs.isEmpty() ? Optional.empty() : Optional.of(review);
        }

        private synchronized List<Need> begin() {
            List<Need> needs = enabled
                    ? apps.list().stream().flatMap(app -> needOf(app).stream()).toList()
                    : List.of();
            begun = needs.stream().collect(Collectors.toMap(Need::app, need -> need));
            return needs;
        }
    }
}

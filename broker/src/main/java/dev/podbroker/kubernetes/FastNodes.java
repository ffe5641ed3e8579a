package dev.podbroker.kubernetes;

import dev.podbroker.catalog.App;
import dev.podbroker.catalog.AppRules;
import dev.podbroker.catalog.Cause;
import dev.podbroker.catalog.Headroom;
import dev.podbroker.crds.AppSpec;
import dev.podbroker.crds.AppStatus;
import dev.podbroker.settings.NodeSettings;
import dev.podbroker.store.Shelf;
import dev.podbroker.store.Store;
import dev.podbroker.store.Stored;
import dev.podbroker.store.Subscription;
import io.fabric8.kubernetes.api.model.apps.DaemonSet;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Readies nodes for the apps that can be launched: their images pulled, and room kept as their tiers ask. */
final class FastNodes {
    private static final Logger log = LoggerFactory.getLogger(FastNodes.class);

    /** Timers do not follow a clock that is set, so a schedule is looked at this often at least. */
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(1);

    private final Api api;
    private final SessionObjects objects;
    private final NodeSettings settings;
    private final Shelf<AppSpec, AppStatus> apps;
    private final Supplies supplies;
    private final Clock clock;
    private final Map<String, App> lastSound = new TreeMap<>();
    private volatile @Nullable Pulling pulling;

    /** What the present term of leadership knows of pre-pulling. */
    private record Pulling(HelperSet<DaemonSet> daemonSets, PullFailures failures) {
        boolean isSound() {
            return daemonSets.refusals().isEmpty() && failures.isEmpty();
        }

        Optional<Cause> faultOf(String name) {
            return Optional.ofNullable(daemonSets.refusals().get(name))
                    .map(why -> new Cause("PrePullRefused", "The DaemonSet " + name + " is refused: " + why))
                    .or(() -> failures.of(name));
        }
    }

    FastNodes(Api api, SessionObjects objects, NodeSettings settings, Store store, Supplies supplies, Clock clock) {
        this.api = api;
        this.objects = objects;
        this.settings = settings;
        this.apps = store.apps();
        this.supplies = supplies;
        this.clock = clock;
    }

    /** Runs until the subscription is closed. With pre-pulling off it still withdraws what an earlier setting made. */
    Subscription keep() {
        Pulling term = new Pulling(
                new HelperSet<>(api, DaemonSet.class, objects.broker(), PrePullers.KIND, this::prePullers),
                new PullFailures(api, objects.broker()));
        List<HelperSet<?>> sets = List.of(
                term.daemonSets(),
                new HelperSet<>(api, Deployment.class, objects.broker(), Placeholders.KIND, this::placeholders));
        Runnable review = () -> sets.forEach(HelperSet::review);
        List<Subscription> watches = List.of(apps.watch(name -> review.run()), supplies.watch(review));
        sets.forEach(HelperSet::start);
        if (settings.prePull() != NodeSettings.PrePull.NONE) {
            term.failures().start();
        }
        pulling = term;
        return () -> {
            pulling = null;
            term.failures().close();
            watches.forEach(Subscription::close);
            sets.forEach(Subscription::close);
        };
    }

    /** From memory. Empty too while the pulls are still under way. */
    Optional<Cause> whyNotPrePulled(App app) {
        Pulling term = pulling;
        if (term == null || term.isSound()) {
            return Optional.empty();
        }
        PrePullers pullers = new PrePullers(objects, settings);
        return forEach(lastSound(app.name()), sound -> pullers.of(sound, List.of())).stream()
                .flatMap(daemonSet -> term.faultOf(daemonSet.getMetadata().getName()).stream())
                .findFirst();
    }

    private synchronized List<App> lastSound(String name) {
        App app = lastSound.get(name);
        return app == null || app.disabled() ? List.of() : List.of(app);
    }

    private HelperSet.Wanted<DaemonSet> prePullers() {
        PrePullers pullers = new PrePullers(objects, settings);
        List<String> pullSecrets = pullSecrets();
        return new HelperSet.Wanted<>(forEach(launchable(), app -> pullers.of(app, pullSecrets)), Optional.empty());
    }

    private HelperSet.Wanted<Deployment> placeholders() {
        Placeholders placeholders = new Placeholders(objects, settings);
        List<String> pullSecrets = pullSecrets();
        List<App> launchable = launchable();
        Instant now = clock.instant();
        Optional<Duration> pause = launchable.stream()
                .flatMap(app -> Headroom.of(app).stream())
                .flatMap(room -> room.nextChange(now).stream())
                .min(Comparator.naturalOrder())
                .map(change -> Collections.min(List.of(Duration.between(now, change), LONGEST_PAUSE)));
        return new HelperSet.Wanted<>(forEach(launchable, app -> placeholders.of(app, pullSecrets, now)), pause);
    }

    /**
     * An app that an edit has broken counts as it last was, or a slip would give up the nodes that wait for a class.
     * Access lists are left out of account, as they say who launches and not what runs.
     */
    private synchronized List<App> launchable() {
        Collection<Stored<AppSpec, AppStatus>> all = apps.list();
        lastSound.keySet().retainAll(all.stream().map(Stored::name).collect(Collectors.toSet()));
        all.stream()
                .filter(stored -> stored.fault() == null)
                .map(stored -> new App(stored, null))
                .filter(app -> app.disabled()
                        || (AppRules.check(app.name(), app.spec()).isEmpty()
                                && ClusterRules.check(app.spec()).isEmpty()))
                .forEach(app -> lastSound.put(app.name(), app));
        return lastSound.values().stream().filter(app -> !app.disabled()).toList();
    }

    private static <T> List<T> forEach(List<App> apps, Function<App, List<T>> build) {
        List<T> built = new ArrayList<>();
        for (App app : apps) {
            try {
                built.addAll(build.apply(app));
            } catch (RuntimeException e) {
                log.warn("No node is readied for {}, as no pod can be made of it: {}", app.name(), e.toString());
            }
        }
        return built;
    }

    private List<String> pullSecrets() {
        return supplies.pullSecrets().stream()
                .map(secret -> secret.getMetadata().getName())
                .toList();
    }
}

package dev.podbroker.catalog;

import dev.podbroker.crds.AppSpec;
import dev.podbroker.crds.AppStatus;
import dev.podbroker.identity.Caller;
import dev.podbroker.store.Store;
import dev.podbroker.store.Stored;
import dev.podbroker.store.Subscription;
import dev.podbroker.store.Watchers;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The apps as they are now. */
public final class Catalog {
    private final Store store;
    private final Predicate<String> otherRepositories;
    private final Map<String, Compiled> compiled = new ConcurrentHashMap<>();
    private final Watchers<String> watchers = new Watchers<>();
    private final Watchers<String> editWatchers = new Watchers<>();

    private record Compiled(App app, @Nullable Map<String, String> listed) {}

    public Catalog(Store store) {
        this(store, repository -> false);
    }

    /** With the image repositories that users may pick besides an app's own. */
    public Catalog(Store store, Predicate<String> otherRepositories) {
        this.store = store;
        this.otherRepositories = otherRepositories;
        store.apps().watch(name -> {
            compiled.remove(name);
            watchers.announce(name);
        });
        AppEdits.watch(store.apps(), editWatchers::announce);
        store.watchConfigMaps(name -> store.apps().list().stream()
                .filter(app -> app.spec() != null
                        && (AccessRule.listName(app.spec()).equals(name)
                                || compile(app).bundleNames().contains(name)))
                .forEach(app -> {
                    watchers.announce(app.name());
                    editWatchers.announce(app.name());
                }));
    }

    /** The same instance is returned until the app or its access list changes. */
    public Optional<App> find(String name) {
        return store.apps().get(name).map(this::compile);
    }

    /** Reads past the cache. Blocks. */
    public Optional<App> fetch(String name) {
        Optional<Stored<AppSpec, AppStatus>> live = store.apps().fetch(name);
        live.map(Stored::spec)
                .map(AccessRule::listName)
                .filter(AppRules::isObjectName)
                .ifPresent(store::refreshConfigMap);
        return live.map(this::compile);
    }

    /** Every app, sound or not, by display name. */
    public List<App> all() {
        return store.apps().list().stream()
                .map(this::compile)
                .sorted(Comparator.comparing(App::displayName, String.CASE_INSENSITIVE_ORDER)
                        .thenComparing(App::name))
                .toList();
    }

    public List<App> offeredTo(Caller caller) {
        return all().stream()
                .filter(app -> !app.disabled() && app.fault().isEmpty())
                .filter(app -> app.bundleNames().stream()
                        .allMatch(name -> store.configMap(name).isPresent()))
                .filter(app -> app.access().judge(caller) == AccessRule.Verdict.ALLOWED)
                .toList();
    }

    public Subscription watch(Consumer<String> changedApp) {
        return watchers.add(changedApp);
    }

    /** As {@link #watch}, for those who have many sessions to look at, and no use for a pool's figures. */
    public Subscription watchEdits(Consumer<String> changedApp) {
        return editWatchers.add(changedApp);
    }

    @SuppressWarnings("ReferenceEquality") // The store hands out the same instances until they change.
    private App compile(Stored<AppSpec, AppStatus> stored) {
        AppSpec spec = stored.spec();
        Map<String, String> listed = spec == null || spec.authorization == null
                ? null
                : store.configMap(AccessRule.listName(spec)).orElse(null);
        Compiled known = compiled.get(stored.name());
        if (known == null || known.app().stored() != stored || known.listed() != listed) {
            known = new Compiled(new App(stored, listed, otherRepositories), listed);
            compiled.put(stored.name(), known);
        }
        return known.app();
    }
}

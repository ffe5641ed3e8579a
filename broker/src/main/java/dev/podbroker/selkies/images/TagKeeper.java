package dev.podbroker.selkies.images;

import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Catalog;
import dev.podbroker.catalog.ImageRules;
import dev.podbroker.crds.AppSpec;
import dev.podbroker.crds.AppStatus;
import dev.podbroker.crds.ImageTags;
import dev.podbroker.session.Session;
import dev.podbroker.session.SessionIndex;
import dev.podbroker.store.Json;
import dev.podbroker.store.Shelf;
import dev.podbroker.store.Subscription;
import dev.podbroker.work.Work;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps each app's {@code status.images} in step with the registries, for one term of leadership. */
public final class TagKeeper implements Subscription {
    private static final Logger log = LoggerFactory.getLogger(TagKeeper.class);
    private static final int WORKERS = 2;
    private static final Duration FIRST_RETRY = Duration.ofSeconds(5);

    private final Shelf<AppSpec, AppStatus> shelf;
    private final Catalog catalog;
    private final SessionIndex index;
    private final ListingPolicy policy;
    private final Registries registries;
    private final Duration refresh;

    /** By app. A repository is listed once, however many apps want it, and is forgotten when none does. */
    private final Map<String, Wanted> wanted = new ConcurrentHashMap<>();

    private final Map<String, Result> results = new ConcurrentHashMap<>();

    /** By session id, the repositories that users have named. Any other change to a session needs no new count. */
    private final Map<String, String> chosen = new HashMap<>();

    private final Work apps;
    private final Work ownRepositories;
    /** Apart, so that slow hosts which users have named hold up no app's own list. */
    private final Work chosenRepositories;

    private final Subscription watches;

    private record Wanted(String own, List<String> repositories) {}

    private record Result(ImageTags listing, int failures) {}

    public TagKeeper(
            Shelf<AppSpec, AppStatus> shelf,
            Catalog catalog,
            SessionIndex index,
            ListingPolicy policy,
            Registries registries,
            Duration refresh,
            Work.Source source) {
        this.shelf = shelf;
        this.catalog = catalog;
        this.index = index;
        this.policy = policy;
        this.registries = registries;
        this.refresh = refresh;
        this.apps = source.open("tags", 1, this::report);
        this.ownRepositories = source.open("registry", WORKERS, name -> list(name, true));
        this.chosenRepositories = source.open("chosen-registry", WORKERS, name -> list(name, false));
        index.all().forEach(session -> choiceChanged(session.id()));
        this.watches = catalog.watch(apps::add).and(index.watch(key -> {
            if (choiceChanged(key.id()) && wanted.containsKey(key.app())) {
                apps.add(key.app());
            }
        }));
        catalog.all().forEach(app -> apps.add(app.name()));
    }

    @Override
    public void close() {
        watches.close();
        List.of(apps, ownRepositories, chosenRepositories).forEach(Work::close);
    }

    private synchronized boolean choiceChanged(String sessionId) {
        String now = index.byId(sessionId)
                .map(session -> session.choices().imageRepo())
                .orElse(null);
        return !Objects.equals(now, now == null ? chosen.remove(sessionId) : chosen.put(sessionId, now));
    }

    private Optional<Duration> report(String name) {
        App app = catalog.find(name).orElse(null);
        if (app == null) {
            want(name, new Wanted("", List.of()));
            return Optional.empty();
        }
        AppStatus before = app.stored().status();
        if (before == null
                || !Objects.equals(before.observedGeneration, app.stored().generation())) {
            return Optional.empty(); // Whether the app is ready is about to be written, which brings us back.
        }
        List<String> repositories = policy.repositories(
                app,
                index.all().stream()
                        .filter(session -> session.key().app().equals(name))
                        .map(Session::choices));
        want(name, new Wanted(ImageRules.ownRepository(app), repositories));
        List<ImageTags> images = repositories.stream()
                .flatMap(each -> listing(app, each).stream())
                .toList();
        AppStatus status = Json.convert(before, AppStatus.class);
        status.images = images.isEmpty() ? null : images;
        if (!Json.same(status, before)) {
            shelf.updateStatus(app.stored(), status);
        }
        return Optional.empty();
    }

    private void want(String app, Wanted now) {
        Wanted before = now.repositories().isEmpty() ? wanted.remove(app) : wanted.put(app, now);
        if (now.equals(before)) {
            return;
        }
        for (String name : now.repositories()) {
            if (before == null
                    || !before.own().equals(now.own())
                    || !before.repositories().contains(name)) {
                (isOwn(name) ? ownRepositories : chosenRepositories).add(name);
            }
        }
    }

    /** What an earlier leader found stands until there is something newer. */
    private Optional<ImageTags> listing(App app, String repository) {
        Optional<ImageTags> reported = ImageRules.listing(app, repository);
        Result result = results.get(repository);
        if (result == null) {
            return reported;
        }
        ImageTags listing = result.listing();
        return Optional.of(
                result.failures() == 0
                        ? listing
                        : Listings.failed(
                                repository,
                                listing.tags == null
                                        ? reported.map(earlier -> earlier.tags).orElse(null)
                                        : listing.tags,
                                String.valueOf(listing.message)));
    }

    private Optional<Duration> list(String name, boolean asOwn) {
        if (wantedBy(name).isEmpty()) {
            results.remove(name);
            return Optional.empty();
        }
        if (isOwn(name) != asOwn) {
            (asOwn ? chosenRepositories : ownRepositories).add(name);
            return Optional.empty();
        }
        Result result = ask(name, results.get(name));
        results.put(name, result);
        wantedBy(name).forEach(apps::add);
        Duration retry = FIRST_RETRY.multipliedBy(1L << Math.min(Math.max(0, result.failures() - 1), 16));
        return Optional.of(result.failures() == 0 || retry.compareTo(refresh) > 0 ? refresh : retry);
    }

    private Result ask(String name, @Nullable Result last) {
        Repository repository = Repository.of(name).orElseThrow();
        boolean vouched = wanted.values().stream()
                .flatMap(each -> Repository.of(each.own()).stream())
                .anyMatch(own -> own.registry().equals(repository.registry()));
        try {
            return new Result(Listings.of(name, registries.list(repository, vouched)), 0);
        } catch (RegistryException e) {
            int failures = last == null ? 1 : last.failures() + 1;
            ImageTags listing =
                    Listings.failed(name, last == null ? null : last.listing().tags, String.valueOf(e.getMessage()));
            if (failures == 1 && !Thread.currentThread().isInterrupted()) {
                log.warn("The tags of {} cannot be listed: {}", name, listing.message);
            }
            return new Result(listing, failures);
        }
    }

    private boolean isOwn(String repository) {
        return wanted.values().stream().anyMatch(each -> each.own().equals(repository));
    }

    private List<String> wantedBy(String repository) {
        return wanted.entrySet().stream()
                .filter(entry -> entry.getValue().repositories().contains(repository))
                .map(Map.Entry::getKey)
                .toList();
    }
}

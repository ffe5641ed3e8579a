package dev.podbroker.catalog;

import dev.podbroker.crds.AppSpec;
import dev.podbroker.crds.AppStatus;
import dev.podbroker.store.Json;
import dev.podbroker.store.Shelf;
import dev.podbroker.store.Stored;
import dev.podbroker.store.Subscription;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The changes to apps, except those to a pool's figures alone. These change with every warm launch, and would have each
 * session of the app looked at again.
 */
public final class AppEdits {
    private final Shelf<AppSpec, AppStatus> apps;
    private final Map<String, String> digests = new HashMap<>();

    private AppEdits(Shelf<AppSpec, AppStatus> apps) {
        this.apps = apps;
    }

    /** The first change to each app is announced, whatever it is. The watcher must not block. */
    public static Subscription watch(Shelf<AppSpec, AppStatus> apps, Consumer<String> changedApp) {
        AppEdits edits = new AppEdits(apps);
        return apps.watch(name -> {
            if (edits.isNews(name)) {
                changedApp.accept(name);
            }
        });
    }

    private synchronized boolean isNews(String name) {
        String now = apps.get(name).map(AppEdits::digestOf).orElse(null);
        String before = now == null ? digests.remove(name) : digests.put(name, now);
        return now == null || !Objects.equals(before, now);
    }

    private static String digestOf(Stored<AppSpec, AppStatus> app) {
        return Json.digest(
                app.metadata().getUid(),
                app.generation(),
                app.metadata().getAnnotations(),
                app.spec(),
                app.fault(),
                withoutPool(app.status()));
    }

    private static @Nullable AppStatus withoutPool(@Nullable AppStatus status) {
        if (status == null) {
            return null;
        }
        AppStatus rest = new AppStatus();
        Json.copy(status, rest);
        rest.warmPool = null;
        return rest;
    }
}

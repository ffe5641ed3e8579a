package dev.podbroker.catalog;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.crds.AppSpec;
import dev.podbroker.crds.Idle;
import dev.podbroker.crds.NodeTier;
import dev.podbroker.crds.UserParam;
import dev.podbroker.store.Json;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Takes what an app runs out of its spec, and puts it back. Who may use the app, and its limits, are no part of that. */
public final class Snapshots {
    /** Those behind {@link App#revision}, and the default tier, without which older tiers might not be usable. */
    private static final List<String> FIELDS = List.of(
            "defaultRepo",
            "defaultTag",
            "container",
            "podTemplate",
            "home",
            "provides",
            "appEnv",
            "nodeTiers",
            "defaultTier",
            "userParams",
            "idle",
            "shutdownHooks",
            "shutdownTimeout",
            "type",
            "bundle",
            "userBundles",
            "serviceName",
            "images",
            "appParams");

    private Snapshots() {}

    public static AppSpec of(AppSpec spec) {
        return Json.convert(tree(spec).retain(FIELDS), AppSpec.class);
    }

    /** The app as it is now, but running what it ran then. Homes, tiers and params keep today's size and rules. */
    public static AppSpec restore(AppSpec now, AppSpec snapshot) {
        AppSpec restored = Json.convert(tree(now).remove(FIELDS).setAll(tree(of(snapshot))), AppSpec.class);
        restored.idle = idle(now.idle, restored.idle);
        if (restored.home != null && now.home != null) {
            restored.home.size = now.home.size; // A larger one would grow every home, and none can shrink again.
        }
        for (NodeTier tier : items(restored.nodeTiers)) {
            items(now.nodeTiers).stream()
                    .filter(today -> Objects.equals(today.name, tier.name))
                    .forEach(today -> {
                        tier.authorizedGroups = today.authorizedGroups;
                        tier.costPerHour = today.costPerHour;
                        tier.maxSessions = today.maxSessions;
                        tier.placeholders = today.placeholders;
                    });
        }
        if (items(restored.nodeTiers).stream().anyMatch(tier -> Objects.equals(tier.name, now.defaultTier))) {
            restored.defaultTier = now.defaultTier;
        }
        for (UserParam param : items(restored.userParams)) {
            items(now.userParams).stream()
                    .filter(today -> Objects.equals(today.name, param.name))
                    .forEach(today -> {
                        param.displayName = today.displayName;
                        param.regexp = today.regexp;
                    });
        }
        if (restored.userWritableParams != null) {
            restored.userWritableParams = restored.userWritableParams.stream()
                    .filter(name -> items(restored.userParams).stream().anyMatch(param -> name.equals(param.name)))
                    .toList();
        }
        return restored;
    }

    /** The top-level fields in which two specs differ, by name. */
    public static List<String> differences(AppSpec one, AppSpec other) {
        ObjectNode first = tree(one);
        ObjectNode second = tree(other);
        return Stream.concat(first.propertyNames().stream(), second.propertyNames().stream())
                .filter(field -> !first.path(field).equals(second.path(field)))
                .distinct()
                .sorted()
                .toList();
    }

    /** How use is told belongs to the program, and how long it may go unused does not. */
    private static @Nullable Idle idle(@Nullable Idle now, @Nullable Idle then) {
        Idle idle = Json.convert(requireNonNullElse(now, new Idle()), Idle.class);
        idle.probe = then == null ? null : then.probe;
        idle.traffic = then == null ? null : then.traffic;
        return now == null && Json.tree(idle).isEmpty() ? null : idle;
    }

    private static ObjectNode tree(AppSpec spec) {
        return (ObjectNode) Json.tree(spec);
    }

    private static <T> List<T> items(@Nullable List<T> list) {
        return requireNonNullElse(list, List.of());
    }
}

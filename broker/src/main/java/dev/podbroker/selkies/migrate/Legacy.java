package dev.podbroker.selkies.migrate;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Choices;
import dev.podbroker.crds.SessionSpec;
import dev.podbroker.selkies.migrate.Plan.Note;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What Selkies has of one user and one app, under one spelling of their address.
 *
 * @param choices null where there is no user config
 * @param homes the names of the claims that the session's StatefulSet made
 */
record Legacy(Spelling spelling, App app, @Nullable Choices choices, boolean running, List<String> homes) {

    private record Key(Spelling spelling, String app) {}

    /** Users can write in their own namespaces, so an object counts only where its place fits the owner that it names. */
    static List<Legacy> find(Inventory inventory, Consumer<Note> remark) {
        Map<String, Spelling> owners = owners(inventory);
        Set<String> foreign = inventory.namespaces().stream()
                .filter(inventory::isAnotherBrokers)
                .map(ObjectMeta::getName)
                .collect(Collectors.toSet());
        Map<Key, Choices> configs = new HashMap<>();
        Set<Key> running = new HashSet<>();
        Map<Key, List<String>> homes = new HashMap<>();
        inventory
                .oldConfigs()
                .filter(config -> !foreign.contains(config.metadata().getNamespace()))
                .forEach(config -> {
                    SessionSpec spec = requireNonNullElse(config.spec(), new SessionSpec());
                    String app = requireNonNullElse(spec.appName, "");
                    Optional<Spelling> owner = Spelling.of(spec.user)
                            .filter(spelling -> spelling.namespace()
                                    .equals(config.metadata().getNamespace()));
                    if (owner.isEmpty() || !isBundle(inventory, app)) {
                        remark.accept(Note.skipped(
                                Inventory.path(config.metadata()),
                                owner.isEmpty()
                                        ? "this user config does not name the owner of its namespace"
                                        : "there is no Selkies app named '" + app + "'"));
                    } else {
                        configs.putIfAbsent(new Key(owner.get(), app), Choices.of(spec));
                    }
                });
        for (ObjectMeta workload : inventory.workloads()) {
            if (!Inventory.isOurs(workload)
                    && !foreign.contains(workload.getNamespace())
                    && !Inventory.label(workload, Inventory.INSTANCE_LABEL).isEmpty()) {
                keyOf(inventory, workload)
                        .ifPresentOrElse(
                                running::add,
                                () -> remark.accept(Note.skipped(
                                        Inventory.path(workload),
                                        "it fits no app and user, so it goes on running unreached")));
            }
        }
        for (ObjectMeta claim : inventory.volumeClaims()) {
            Spelling owner = owners.get(claim.getNamespace());
            if (owner != null && !foreign.contains(claim.getNamespace())) {
                appOfHome(inventory, claim, owner)
                        .ifPresent(app -> homes.computeIfAbsent(new Key(owner, app), key -> new ArrayList<>())
                                .add(claim.getName()));
            }
        }
        return Stream.of(configs.keySet(), running, homes.keySet())
                .flatMap(Set::stream)
                .distinct()
                .sorted(Comparator.comparing((Key key) -> key.spelling().text()).thenComparing(Key::app))
                .map(key -> new Legacy(
                        key.spelling(),
                        requireNonNull(inventory.apps().get(key.app())),
                        configs.get(key),
                        running.contains(key),
                        homes.getOrDefault(key, List.of())))
                .toList();
    }

    /** Selkies' user namespaces, by name, with the address whose hash each is. */
    static Map<String, Spelling> owners(Inventory inventory) {
        Map<String, Spelling> owners = new TreeMap<>();
        for (ObjectMeta namespace : inventory.namespaces()) {
            Spelling.of(Inventory.owner(namespace))
                    .filter(spelling -> spelling.namespace().equals(namespace.getName()))
                    .filter(spelling -> !inventory.isAnotherBrokers(namespace))
                    .ifPresent(spelling -> owners.put(namespace.getName(), spelling));
        }
        return owners;
    }

    /** How the name of each claim of the app's StatefulSet ends. */
    static String homeSuffix(App app, String id) {
        return "-" + app.name() + "-" + id + "-" + app.spec().serviceName + "-0";
    }

    private static Optional<Key> keyOf(Inventory inventory, ObjectMeta workload) {
        String app = Inventory.label(workload, Inventory.APP_LABEL);
        boolean claimed = Inventory.label(workload, Inventory.MANAGED_BY).equals("reservation-broker");
        return Spelling.of(Inventory.owner(workload))
                .filter(owner -> isBundle(inventory, app)
                        && workload.getNamespace().equals(claimed ? app : owner.namespace())
                        && Inventory.label(workload, Inventory.INSTANCE_LABEL).equals(app + "-" + owner.id()))
                .map(owner -> new Key(owner, app));
    }

    /** By its label or, since one app's name may end in another's, by the longest name that fits. */
    private static Optional<String> appOfHome(Inventory inventory, ObjectMeta claim, Spelling owner) {
        String labelled = Inventory.label(claim, Inventory.APP_LABEL);
        return inventory.apps().values().stream()
                .filter(app -> app.spec().bundle != null && claim.getName().endsWith(homeSuffix(app, owner.id())))
                .map(App::name)
                .filter(app -> labelled.isEmpty() || labelled.equals(app))
                .max(Comparator.comparingInt(String::length));
    }

    private static boolean isBundle(Inventory inventory, String name) {
        App app = inventory.apps().get(name);
        return app != null && app.spec().bundle != null;
    }
}

package dev.podbroker.catalog;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.crds.AppStatus;
import dev.podbroker.settings.Addresses;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which app each custom domain leads to. An app with a fault keeps its names, so that a slip hands them to nobody. */
public final class Domains {
    private final Catalog catalog;
    private final Addresses addresses;
    private final Function<String, @Nullable String> routed;
    private final AtomicLong changes = new AtomicLong();
    private volatile Table table = new Table(-1, Map.of());

    private record Table(long changes, Map<String, String> owners) {}

    /** The names that an app gets, and why it does not get the others. */
    public record Outcome(List<String> served, Optional<Cause> refusal) {}

    /** Asks {@code routed}, which must not block, for the app of a name that no app lists. */
    public Domains(Catalog catalog, Addresses addresses, Function<String, @Nullable String> routed) {
        this.routed = routed;
        this.catalog = catalog;
        this.addresses = addresses;
        catalog.watch(app -> changes.incrementAndGet());
    }

    public @Nullable String appOf(String hostName) {
        Table known = table;
        long current = changes.get();
        if (known.changes() != current) {
            known = new Table(current, assign(catalog.all(), addresses));
            table = known;
        }
        String listed = known.owners().get(hostName);
        return listed != null || addresses.isReserved(hostName) ? listed : routed.apply(hostName);
    }

    /** Whether a running session of the app has a route that names this host. */
    public boolean isRouted(String hostName, String app) {
        return app.equals(routed.apply(hostName));
    }

    public static Outcome of(App app, Catalog catalog, Addresses addresses) {
        Map<String, String> owners = claimedBy(app).isEmpty() ? Map.of() : assign(catalog.all(), addresses);
        List<String> served = new ArrayList<>();
        List<Cause> refusals = new ArrayList<>();
        for (String name : claimedBy(app)) {
            String owner = owners.get(name);
            if (app.name().equals(owner)) {
                served.add(name);
            } else if (owner != null) {
                refusals.add(new Cause("DomainTaken", name + " belongs to the older app " + owner + "."));
            } else if (addresses.isReserved(name)) {
                refusals.add(new Cause(
                        "DomainReserved", name + " is a name of the launcher, or lies under the session domain."));
            }
        }
        String all = refusals.stream().map(Cause::message).collect(Collectors.joining(" "));
        return new Outcome(served, refusals.stream().findFirst().map(first -> new Cause(first.reason(), all)));
    }

    private static Map<String, String> assign(List<App> apps, Addresses addresses) {
        Map<String, App> owners = new HashMap<>();
        for (App app : apps) {
            claimedBy(app).stream()
                    .filter(name -> !addresses.isReserved(name))
                    .forEach(name -> owners.merge(name, app, BinaryOperator.minBy(oldestFirst(name))));
        }
        return owners.entrySet().stream()
                .collect(Collectors.toUnmodifiableMap(
                        Map.Entry::getKey, owner -> owner.getValue().name()));
    }

    /** Creation times are in whole seconds. Within one, the app that has the name keeps it. */
    private static Comparator<App> oldestFirst(String name) {
        return Comparator.<App, String>comparing(
                        app -> requireNonNullElse(app.stored().metadata().getCreationTimestamp(), ""))
                .thenComparing(app -> !serves(app.stored().status(), name))
                .thenComparing(App::name);
    }

    private static boolean serves(@Nullable AppStatus status, String name) {
        return status != null && status.domains != null && status.domains.contains(name);
    }

    private static List<String> claimedBy(App app) {
        return Stream.ofNullable(app.spec().domains)
                .flatMap(List::stream)
                .filter(Addresses::isHostName)
                .distinct()
                .toList();
    }
}

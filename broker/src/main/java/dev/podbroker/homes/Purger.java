package dev.podbroker.homes;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.audit.Audit;
import dev.podbroker.audit.Event;
import dev.podbroker.catalog.Cause;
import dev.podbroker.catalog.Refusal;
import dev.podbroker.catalog.RefusedException;
import dev.podbroker.identity.Passes;
import dev.podbroker.session.Backend;
import dev.podbroker.session.SessionIndex;
import dev.podbroker.store.Json;
import dev.podbroker.store.Store;
import dev.podbroker.store.StoreException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Deletes the homes that a dry run has shown. It writes the audit log itself, so that no deletion goes unrecorded because
 * a gateway stopped waiting.
 */
public final class Purger {
    static final Duration CONFIRM_WITHIN = Duration.ofMinutes(15);

    /** Well within the time for which a gateway waits. The rest is not tried, and the same request can be repeated. */
    private static final Duration LONGEST_PURGE = Duration.ofSeconds(15);

    private static final Logger log = LoggerFactory.getLogger(Purger.class);

    private final Inventory inventory;
    private final HomeStock stock;
    private final SessionIndex index;
    private final Store store;
    private final Passes passes;
    private final Audit audit;
    private final Clock clock;

    public Purger(Inventory inventory, HomeStock stock, SessionIndex index, Backend backend, Audit audit, Clock clock) {
        this.inventory = inventory;
        this.stock = stock;
        this.index = index;
        this.store = backend.store();
        this.passes = new Passes(backend.keys(), clock);
        this.audit = audit;
        this.clock = clock;
    }

    Purge.DryRun dryRun(Purge.Request request) {
        requireFew(request);
        Instant now = clock.instant();
        Map<String, HomeStock.Item> all = inventory.fresh();
        List<HomeRow> doomed = new ArrayList<>();
        List<Purge.Outcome> kept = new ArrayList<>();
        request.uids().stream().filter(uid -> !all.containsKey(uid)).forEach(uid -> kept.add(gone(uid, null)));
        List<HomeStock.Item> named = request.uids().stream()
                .flatMap(uid -> Stream.ofNullable(all.get(uid)))
                .toList();
        Set<String> mounted = stock.inUse(named);
        for (HomeRow home : inventory.rowsOf(named)) {
            whyKept(home, Instant.MAX)
                    .or(() -> mounted.contains(home.uid()) ? Optional.of(inUse(home)) : Optional.empty())
                    .ifPresentOrElse(kept::add, () -> doomed.add(home));
        }
        doomed.sort(Comparator.comparing(HomeRow::location));
        String confirm = doomed.isEmpty()
                ? null
                : passes.seal(
                        scope(request.admin(), doomed.stream().map(HomeRow::uid).toList()),
                        now.toString(),
                        CONFIRM_WITHIN);
        return new Purge.DryRun(doomed, HomeRow.bytesOf(doomed), kept, confirm);
    }

    /** After one failure the rest is not tried, since what is known of them may be as wrong. */
    Purge.Report purge(Purge.Request request) {
        requireFew(request);
        Instant shownAt = passes.open(scope(request.admin(), request.uids()), requireNonNullElse(request.confirm(), ""))
                .map(Instant::parse)
                .orElseThrow(() -> new RefusedException(new Refusal(
                        Refusal.Kind.CONFLICT,
                        new Cause(
                                "DryRunNeeded",
                                "Nothing was deleted. confirm must come from a dry run of yours, at most "
                                        + CONFIRM_WITHIN.toMinutes()
                                        + " minutes old, that listed exactly these homes."),
                        "confirm")));
        Instant deadline = clock.instant().plus(LONGEST_PURGE);
        Map<String, HomeStock.Item> all = inventory.fresh();
        List<Purge.Outcome> outcomes = new ArrayList<>();
        boolean failed = false;
        for (String uid : new TreeSet<>(request.uids())) {
            HomeStock.Item item = all.get(uid);
            Purge.Outcome outcome;
            if (item == null || item.deleting()) {
                outcome = gone(uid, item == null ? null : item.location());
            } else if (failed || clock.instant().isAfter(deadline)) {
                outcome = new Purge.Outcome(uid, item.location(), "notTried", "Repeat the request to go on.");
            } else {
                outcome = delete(item, shownAt, request);
            }
            failed |= outcome.outcome().equals("failed");
            outcomes.add(outcome);
        }
        inventory.forget();
        return new Purge.Report(outcomes);
    }

    private Purge.Outcome delete(HomeStock.Item item, Instant shownAt, Purge.Request request) {
        HomeRow home = rowOf(item);
        Purge.Outcome outcome;
        try {
            // A deletion cannot be undone, so it does not rest on the word of a cache.
            Stream.concat(
                            Stream.of(item.sessionId()),
                            index.claimants(item.sessionId()).stream()
                                    .map(session -> session.stored().name()))
                    .distinct()
                    .forEach(store.sessions()::fetch);
            outcome = whyKept(rowOf(item), shownAt)
                    .orElseGet(
                            () -> stock.delete(item) ? outcome(home, "deleted", "It is being deleted.") : inUse(home));
        } catch (StoreException e) {
            log.warn("The home {} could not be purged: {}", item.location(), e.getMessage());
            outcome =
                    outcome(home, "failed", "It could not be checked or deleted. The controller's log has the cause.");
        }
        audit.record(new Event("admin")
                .with("user", request.admin())
                .with("client", request.client())
                .with("via", request.via())
                .with("action", "purge-home")
                .with("target", home.user())
                .with("session", home.session())
                .with("home", home.location())
                .with("uid", home.uid())
                .with("outcome", outcome.outcome()));
        return outcome;
    }

    private HomeRow rowOf(HomeStock.Item item) {
        return inventory.rowsOf(List.of(item)).get(0);
    }

    private static Optional<Purge.Outcome> whyKept(HomeRow home, Instant shownAt) {
        if (!home.state().purgeable()) {
            return Optional.of(home.state() == HomeRow.State.IN_USE ? inUse(home) : gone(home.uid(), home.location()));
        }
        return Optional.ofNullable(home.usedAt())
                .filter(shownAt::isBefore)
                .map(since -> outcome(home, "used", "It has been used since the dry run."));
    }

    private static Purge.Outcome inUse(HomeRow home) {
        return outcome(home, "inUse", "It is in use.");
    }

    private static Purge.Outcome gone(String uid, @Nullable String location) {
        return new Purge.Outcome(uid, location, "gone", "It has gone already, or is being deleted.");
    }

    private static Purge.Outcome outcome(HomeRow home, String outcome, String detail) {
        return new Purge.Outcome(home.uid(), home.location(), outcome, detail);
    }

    private static String scope(String admin, Collection<String> uids) {
        return "purge " + Json.text(List.of(admin, new TreeSet<>(uids)));
    }

    private static void requireFew(Purge.Request request) {
        if (request.uids().isEmpty() || request.uids().size() > Purge.MOST_HOMES) {
            throw new RefusedException(new Refusal(
                    Refusal.Kind.INVALID,
                    new Cause("InvalidField", "uids must be a list of 1 to " + Purge.MOST_HOMES + " homes' uids."),
                    "uids"));
        }
    }
}

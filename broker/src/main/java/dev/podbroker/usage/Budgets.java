package dev.podbroker.usage;

import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Cause;
import dev.podbroker.catalog.Choices;
import dev.podbroker.catalog.Options;
import dev.podbroker.catalog.Tier;
import dev.podbroker.identity.Caller;
import dev.podbroker.identity.User;
import dev.podbroker.identity.UserRecords;
import dev.podbroker.session.Allowance;
import dev.podbroker.settings.Budget;
import dev.podbroker.settings.SettingsException;
import dev.podbroker.store.UsageRecords;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntFunction;

/** The monthly budgets, and how they stand. It reads only from memory. */
public final class Budgets implements Allowance {
    private final List<Budget> budgets;
    private final IntFunction<Book> books;
    private final UserRecords users;
    private final Clock clock;
    private SharedSums recent = new SharedSums(Instant.EPOCH, new ConcurrentHashMap<>());

    private record SharedSums(Instant second, Map<Budget, Balance> balances) {}

    Budgets(List<Budget> budgets, IntFunction<Book> books, UserRecords users, Clock clock) {
        this.budgets = budgets.stream().map(Budgets::normalized).toList();
        this.books = books;
        this.users = users;
        this.clock = clock;
    }

    /** By what is stored, as a gateway sees it. */
    public static Budgets of(List<Budget> budgets, UsageRecords records, UserRecords users, Clock clock) {
        Books stored = new Books(records);
        return new Budgets(budgets, shard -> stored.read(shard).orEmpty(Days.of(clock.instant())), users, clock);
    }

    /** A tier without a price is always open. */
    @Override
    public Optional<Cause> objection(App app, Caller caller, Choices choices) {
        if (isEmpty()) {
            return Optional.empty();
        }
        return Optional.ofNullable(Options.of(app, caller, choices).tier())
                .map(Tier::costPerHour)
                .filter(price -> price > 0)
                .flatMap(price ->
                        balancesOf(caller).stream().filter(Balance::isSpent).findFirst())
                .map(Balance::cause);
    }

    /** Every budget that binds the user: their own first, then those that they share. */
    public List<Balance> balancesOf(Caller caller) {
        Instant now = clock.instant();
        return new Reckoning(budgets, books, users, now, sharedSumsAt(now)).of(caller);
    }

    /** The shared budgets, and those of the users who have spent or are named. The most used comes first. */
    public List<Balance> all() {
        return isEmpty() ? List.of() : at(clock.instant()).all();
    }

    public boolean isEmpty() {
        return budgets.isEmpty();
    }

    Reckoning at(Instant now) {
        return new Reckoning(budgets, books, users, now, new HashMap<>());
    }

    /** Each goes through every user, so the launches of one second share it. */
    private synchronized Map<Budget, Balance> sharedSumsAt(Instant now) {
        Instant second = now.truncatedTo(ChronoUnit.SECONDS);
        if (!second.equals(recent.second())) {
            recent = new SharedSums(second, new ConcurrentHashMap<>());
        }
        return recent.balances();
    }

    private static Budget normalized(Budget budget) {
        String named = budget.user();
        if (named == null) {
            return budget;
        }
        User user = User.parse(named)
                .orElseThrow(() -> new SettingsException("broker.budgets: '" + named + "' is no user's address"));
        return new Budget(user.address(), null, budget.perUser(), null);
    }
}

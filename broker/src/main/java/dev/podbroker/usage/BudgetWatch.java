package dev.podbroker.usage;

import dev.podbroker.catalog.App;
import dev.podbroker.crds.Phase;
import dev.podbroker.identity.Caller;
import dev.podbroker.identity.UserRecords;
import dev.podbroker.session.Allowance;
import dev.podbroker.session.Session;
import dev.podbroker.session.SessionIndex;
import dev.podbroker.settings.Budget;
import dev.podbroker.store.Subscription;
import dev.podbroker.usage.Funds.Overrun;
import dev.podbroker.work.Work;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the running sessions whose budget is spent, for one term. It sleeps until the next one will be. */
public final class BudgetWatch implements Subscription {
    private static final String ALL = "all";

    private final Budgets budgets;
    private final Accountant accountant;
    private final SessionIndex index;
    private final Clock clock;
    private final Consumer<String> wake;
    private final List<Subscription> parts;
    private volatile Map<String, Overrun> overruns = Map.of();

    /** {@code wake} gets the id of each session whose overrun has changed, and must not block. */
    public BudgetWatch(
            List<Budget> settings,
            Accountant accountant,
            SessionIndex index,
            UserRecords users,
            Clock clock,
            Work.Source source,
            Consumer<String> wake) {
        this.budgets = new Budgets(settings, accountant::view, users, clock);
        this.accountant = accountant;
        this.index = index;
        this.clock = clock;
        this.wake = wake;
        if (budgets.isEmpty()) {
            this.parts = List.of();
            return;
        }
        var unused = review(); // Before any session is planned, so that a stop that was announced keeps its time.
        Pace pace = new Pace();
        Work work =
                source.open("budget", 1, key -> pace.delayAt(clock.instant()).or(() -> Optional.of(review())));
        this.parts = List.of(accountant.watch(() -> work.add(ALL)), users.watch(user -> work.add(ALL)), work::close);
        work.add(ALL);
    }

    /** Counts what has yet to be stored too. */
    public Funds fundsOf(Session session, @Nullable App app, Caller owner) {
        if (budgets.isEmpty() || app == null) {
            return Funds.ENOUGH;
        }
        boolean waits = session.wanted() && (session.run() > session.admittedRun() || session.phase() == Phase.QUEUED);
        return new Funds(
                waits ? budgets.objection(app, owner, session.choices()).orElse(null) : null,
                spends(session) ? overruns.get(session.id()) : null);
    }

    @Override
    public void close() {
        parts.forEach(Subscription::close);
    }

    /** The last review may be of an earlier run. */
    private boolean spends(Session session) {
        Meter meter = accountant
                .view(Books.shardOf(session.key().user().address()))
                .meters()
                .get(session.id());
        return meter != null && meter.spends();
    }

    /** Returns how long until the next budget is spent, or the month ends. */
    private Duration review() {
        Instant now = clock.instant().truncatedTo(ChronoUnit.MILLIS);
        Reckoning reckoning = budgets.at(now);
        Duration pause = Duration.between(now, Days.nextMonth(now));
        Map<String, Overrun> found = new HashMap<>();
        for (int shard = 0; shard < Books.SHARDS; shard++) {
            for (Map.Entry<String, Meter> running :
                    accountant.view(shard).meters().entrySet()) {
                if (running.getValue().spends()) {
                    for (Balance balance : reckoning.of(running.getValue().user())) {
                        if (balance.isSpent()) {
                            found.computeIfAbsent(
                                    running.getKey(), id -> new Overrun(balance.cause(), stopOf(id, now)));
                        }
                        pause = Collections.min(List.of(pause, balance.lasts().orElse(pause)));
                    }
                }
            }
        }
        Map<String, Overrun> before = overruns;
        overruns = found;
        Stream.concat(before.keySet().stream(), found.keySet().stream())
                .filter(id -> !Objects.equals(before.get(id), found.get(id)))
                .forEach(wake);
        return Collections.max(List.of(pause, Pace.PAUSE));
    }

    private Instant stopOf(String id, Instant now) {
        return Optional.ofNullable(overruns.get(id))
                .map(Overrun::stopsAt)
                .or(() -> index.byId(id)
                        .map(Session::status)
                        .filter(status -> Allowance.SPENT.equals(status.stopReason))
                        .flatMap(status -> Session.parseTime(status.stopsAt)))
                .orElse(now.plus(Funds.GRACE));
    }
}

package dev.podbroker.usage;

import dev.podbroker.catalog.Catalog;
import dev.podbroker.session.Backend;
import dev.podbroker.session.Instance;
import dev.podbroker.session.Instances;
import dev.podbroker.session.Session;
import dev.podbroker.session.SessionIndex;
import dev.podbroker.store.Subscription;
import dev.podbroker.store.UsageRecords;
import dev.podbroker.store.UsageRecords.RecordKey;
import dev.podbroker.store.Watchers;
import dev.podbroker.work.Work;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Keeps the meters in step with the sessions, for one term of leadership. Changes are stored by threads of its own, so
 * no session waits for them. What a crash leaves unstored, the next controller reads from the statuses.
 */
public final class Accountant implements Subscription {
    private static final String PRUNE = "prune";

    private final Catalog catalog;
    private final SessionIndex index;
    private final Instances instances;
    private final Clock clock;
    private final Filing filing;
    private final List<Shard> shards;
    private final Watchers<String> watchers = new Watchers<>();
    private final Work work;
    private final Subscription watch;

    public Accountant(Backend backend, Catalog catalog, SessionIndex index, Clock clock, Work.Source source) {
        UsageRecords records = backend.store().usage();
        Books books = new Books(records);
        Instant now = now(clock);
        Instant lostAt = backend.instancesEndedAt()
                .map(time -> Days.earlier(time.truncatedTo(ChronoUnit.MILLIS), now))
                .orElse(now);
        this.catalog = catalog;
        this.index = index;
        this.instances = backend.instances();
        this.clock = clock;
        this.filing = new Filing(records);
        this.shards = IntStream.range(0, Books.SHARDS)
                .mapToObj(number -> new Shard(number, records, books, clock))
                .toList();
        // All before any write, which would file the days up to now with meters that should have stopped.
        everySession().forEach(id -> note(id, lostAt));
        this.work = source.open("usage", 2, this::attend);
        this.watch = records.watch(key -> work.add(key.name()));
        shards.stream().filter(Shard::isBehind).forEach(shard -> work.add(shard.name()));
        work.add(PRUNE);
    }

    /** The task, followed by a look at the session's meter. */
    public Function<String, Optional<Duration>> after(Function<String, Optional<Duration>> task) {
        return id -> {
            try {
                return task.apply(id);
            } finally {
                book(id);
            }
        };
    }

    @Override
    public void close() {
        watch.close();
        work.close();
    }

    Book view(int shard) {
        return shards.get(shard).view();
    }

    /** Announces that some meter may have changed. */
    Subscription watch(Runnable changed) {
        return watchers.add(name -> changed.run());
    }

    private void book(String id) {
        for (Shard shard : note(id, now(clock))) {
            work.addAsChore(shard.name());
            watchers.announce(shard.name());
        }
    }

    /** Returns the shards that have changed. Under the lock, so that an older sight never follows a newer one. */
    private synchronized List<Shard> note(String id, Instant lostAt) {
        // The instance first: a status says that a run is over before its instance is stopped.
        Instance instance = instances.find(id).orElse(null);
        Session session = index.byId(id).orElse(null);
        Shard own = session == null ? null : shardOf(session.key().user().address());
        List<Shard> changed = new ArrayList<>();
        for (Shard shard : shards) {
            Meter meter = shard.view().meters().get(id);
            boolean owners = shard.equals(own);
            if (meter != null || owners) {
                // An id passes to another address with a rename, and then its meter changes shards.
                Optional<Change> change = new Metering(
                                id,
                                owners ? session : null,
                                instance,
                                session == null
                                        ? null
                                        : catalog.find(session.key().app()).orElse(null),
                                meter,
                                lostAt,
                                now(clock))
                        .change();
                if (change.isPresent()) {
                    shard.add(change.get());
                    changed.add(shard);
                }
            }
        }
        return changed;
    }

    private Optional<Duration> attend(String task) {
        if (task.equals(PRUNE)) {
            Instant now = clock.instant();
            shards.forEach(shard -> work.add(shard.name())); // A book that nobody has written for so long expires too.
            filing.prune(Days.of(now));
            return Optional.of(Duration.between(now, Days.nextMonth(now)));
        }
        Shard shard = shards.get(RecordKey.parse(task).orElseThrow().shard());
        if (shard.isBehind()) {
            Optional<Duration> delay = shard.pace().delayAt(clock.instant());
            if (delay.isPresent()) {
                return delay;
            }
        }
        shard.flush();
        if (shard.needsCheck()) {
            everySession().forEach(this::book);
            watchers.announce(task);
        }
        return Optional.empty();
    }

    private Set<String> everySession() {
        Set<String> ids = new TreeSet<>();
        index.all().forEach(session -> ids.add(session.id()));
        shards.forEach(shard -> ids.addAll(shard.view().meters().keySet()));
        return ids;
    }

    private Shard shardOf(String user) {
        return shards.get(Books.shardOf(user));
    }

    private static Instant now(Clock clock) {
        return clock.instant().truncatedTo(ChronoUnit.MILLIS);
    }
}

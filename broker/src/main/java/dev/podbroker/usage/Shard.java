package dev.podbroker.usage;

import dev.podbroker.store.StaleWriteException;
import dev.podbroker.store.StoreException;
import dev.podbroker.store.UsageRecords;
import dev.podbroker.store.UsageRecords.RecordKey;
import java.time.Clock;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One book as the leading controller has it: what is stored, and the changes that have yet to be. */
final class Shard {
    /** While writes fail, changes wait here. Past this many, they are noticed only once there is room again. */
    private static final int MOST_WAITING = 10_000;

    private final int number;
    private final UsageRecords records;
    private final Books books;
    private final Filing filing;
    private final Clock clock;

    private final Pace pace = new Pace();
    private final List<Change> waiting = new ArrayList<>();
    private Books.Read base;
    private Book view;

    /** The last version of which every session's meter is known to have been checked. */
    private @Nullable String checked;

    private boolean overflowed;

    Shard(int number, UsageRecords records, Books books, Clock clock) {
        this.number = number;
        this.records = records;
        this.books = books;
        this.filing = new Filing(records);
        this.clock = clock;
        this.base = books.read(number);
        this.view = base.orEmpty(Days.of(clock.instant()));
        this.checked = base.version();
    }

    String name() {
        return RecordKey.open(number).name();
    }

    /** The book with every change in it. */
    synchronized Book view() {
        Books.Read read = books.read(number);
        if (!Objects.equals(read.version(), base.version())) {
            base = read;
            view = read.orEmpty(Days.of(clock.instant())).after(waiting);
        }
        return view;
    }

    /** A change never goes back before the last one, whatever the clock of an earlier leader said. */
    synchronized void add(Change change) {
        if (waiting.size() >= MOST_WAITING) {
            overflowed = true;
            return;
        }
        Book before = view();
        Change inOrder =
                new Change(change.session(), Days.later(change.at(), before.markOf(change.session())), change.next());
        waiting.add(inOrder);
        view = before.after(List.of(inOrder));
    }

    synchronized boolean isBehind() {
        return !waiting.isEmpty();
    }

    Pace pace() {
        return pace;
    }

    /** Whether someone else has written the book, or changes were turned away, since this was last asked. */
    synchronized boolean needsCheck() {
        String version = books.read(number).version();
        boolean needed = overflowed || !Objects.equals(version, checked);
        overflowed = false;
        checked = version;
        return needed;
    }

    /** Stores the waiting changes, if there are any. For one thread at a time. Blocks. */
    void flush() {
        var unused = StaleWriteException.retry(this::flushOnce, () -> records.fetch(RecordKey.open(number)));
    }

    private boolean flushOnce() {
        LocalDate today = Days.of(clock.instant());
        Book book;
        Books.Read seen;
        int included;
        synchronized (this) {
            book = view();
            seen = base;
            included = waiting.size();
            boolean expired = seen.book() != null && book.day().isBefore(Days.firstKept(today));
            if (waiting.isEmpty() && !expired) {
                return false;
            }
        }
        if (seen.fault() != null) {
            records.fetch(RecordKey.open(number)); // It may have been mended by hand.
            throw new StoreException(seen.fault() + " Restore or delete it.", null);
        }
        String written = filing.store(number, seen.version(), book, today);
        synchronized (this) {
            waiting.subList(0, included).clear();
            if (Objects.equals(checked, seen.version())) {
                checked = written;
            }
        }
        return true;
    }
}

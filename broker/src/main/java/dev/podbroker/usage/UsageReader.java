package dev.podbroker.usage;

import static java.util.Objects.requireNonNull;

import dev.podbroker.store.UsageRecords;
import dev.podbroker.store.UsageRecords.RecordKey;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** Reads usage, with what is still running counted up to now. */
public final class UsageReader {
    private final Books books;
    private final Archive archive;
    private final Clock clock;

    public UsageReader(UsageRecords records, Clock clock) {
        this.books = new Books(records);
        this.archive = new Archive(records);
        this.clock = clock;
    }

    public LocalDate today() {
        return Days.of(clock.instant());
    }

    public Excerpt open(Selection selection) {
        return new Excerpt(selection);
    }

    /** May block. */
    public Report report(Selection selection, Report.By by) {
        Excerpt excerpt = open(selection);
        Tally tally = new Tally(selection, by);
        excerpt.parts().forEach(part -> excerpt.rowsOf(part).forEach(tally::add));
        return tally.report(excerpt.faults());
    }

    /** A selection as of one instant. It is read a record at a time, by one thread at a time, which bounds its memory. */
    public final class Excerpt {
        private final Selection selection;
        private final Instant now = clock.instant();
        private final Map<Integer, Book> open = new TreeMap<>();
        private final Set<String> faults = new TreeSet<>();

        private Excerpt(Selection selection) {
            this.selection = selection;
            String user = selection.user();
            IntStream shards = user == null ? IntStream.range(0, Books.SHARDS) : IntStream.of(Books.shardOf(user));
            shards.forEach(shard -> {
                Books.Read read = books.read(shard);
                open.put(shard, read.orEmpty(Days.of(now)));
                if (read.fault() != null) {
                    faults.add(read.fault());
                }
            });
        }

        /** Each month of each shard. */
        public List<RecordKey> parts() {
            return selection.months().stream()
                    .flatMap(month -> open.keySet().stream().map(shard -> new RecordKey(month.toString(), shard)))
                    .toList();
        }

        /** One for each day, user, app and tier. May block. */
        public List<Row> rowsOf(RecordKey part) {
            YearMonth month = YearMonth.parse(part.period());
            Book book = requireNonNull(open.get(part.shard()));
            List<Row> rows = new ArrayList<>(filed(part, month, book));
            if (!book.day().isAfter(month.atEndOfMonth())) {
                rows.addAll(Row.summed(book.rowsAt(now).stream()
                        .filter(row -> YearMonth.from(row.day()).equals(month))
                        .toList()));
            }
            return rows.stream().filter(selection::includes).toList();
        }

        /** Why some of the rows that were asked for so far are missing. */
        public List<String> faults() {
            return List.copyOf(faults);
        }

        private List<Row> filed(RecordKey key, YearMonth month, Book book) {
            LocalDate before =
                    Collections.min(List.of(book.day(), month.plusMonths(1).atDay(1)));
            if (!before.isAfter(month.atDay(1)) || !before.isAfter(selection.from())) {
                return List.of();
            }
            try {
                return archive.rowsBefore(key, before, now);
            } catch (Codec.UnreadableException e) {
                faults.add(String.valueOf(e.getMessage()));
                return List.of();
            }
        }
    }
}

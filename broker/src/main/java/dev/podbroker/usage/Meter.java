package dev.podbroker.usage;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Time that is being counted for one session. It needs no write while it runs: a reader adds the time since.
 *
 * @param price for an hour
 * @param asleep whether it counts what is saved, and not what is spent
 * @param until when it stops by itself
 */
record Meter(
        String user,
        String app,
        String tier,
        double price,
        boolean asleep,
        Instant since,
        @Nullable Instant until) {

    Meter {
        List.of(user, app, tier, since).forEach(Objects::requireNonNull);
    }

    /** The same, beginning no earlier than this. */
    Meter from(Instant time) {
        return new Meter(user, app, tier, price, asleep, Days.later(since, time), until);
    }

    Meter endingBy(Instant time) {
        return new Meter(user, app, tier, price, asleep, since, end(time));
    }

    boolean endedBy(Instant time) {
        return until != null && !until.isAfter(time);
    }

    /** Whether it uses up a budget for as long as it stands. */
    boolean spends() {
        return !asleep && until == null && price > 0;
    }

    /** What it has counted by this time, day by day. */
    List<Row> rowsUntil(Instant time) {
        List<Row> rows = new ArrayList<>();
        Instant end = end(time);
        Instant from = Days.later(since, Days.start(Days.firstKept(Days.of(end))));
        while (from.isBefore(end)) {
            LocalDate day = Days.of(from);
            Instant to = Days.earlier(end, Days.start(day.plusDays(1)));
            long millis = Duration.between(from, to).toMillis();
            long money = Math.round(price * Amount.MICROS_PER_UNIT * millis / Amount.MILLIS_PER_HOUR);
            rows.add(Row.of(
                    day, user, app, tier, asleep ? new Amount(0, 0, millis, money) : new Amount(millis, money, 0, 0)));
            from = to;
        }
        return rows;
    }

    private Instant end(Instant time) {
        return until == null ? time : Days.earlier(until, time);
    }
}

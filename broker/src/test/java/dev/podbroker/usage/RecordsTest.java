package dev.podbroker.usage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.podbroker.store.Json;
import dev.podbroker.store.StoreException;
import dev.podbroker.store.UsageRecords;
import dev.podbroker.store.UsageRecords.RecordKey;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.core.io.ClassPathResource;

class RecordsTest {
    private static final String ADA = "ada@example.com";

    /** Stored records are found by it. */
    private static final int SHARD = 3;

    private static final RecordKey OPEN = RecordKey.open(SHARD);
    private static final RecordKey JANUARY = new RecordKey("2030-01", SHARD);

    private Instant now = Instant.parse("2030-01-07T12:00:00Z");
    private final Clock clock = ((InstantSource) () -> now).withZone(ZoneOffset.UTC);
    private final MemoryUsage records = new MemoryUsage();

    @Test
    void theFirstFormatOpensWhole() throws IOException {
        records.write(OPEN, null, zip(released("open.json")));
        records.write(JANUARY, null, zip(released("month.json")));

        assertThat(Books.shardOf(ADA)).isEqualTo(SHARD);
        assertThat(report().total()).isEqualTo(new Amount(7 * 3_600_000, 14_000_000, 9_000_000, 1_000_000));
        Book book = Codec.book(OPEN, records.fetch(OPEN).orElseThrow().content());
        assertThat(book.spentAt(now)).containsEntry(ADA, 14_000_000L);
        assertThat(Json.tree(book).toString())
                .contains("[[\"2030-01-07\",\"ada@example.com\",\"web\",\"gpu\",3600000,");
        assertThat(book.markOf("web-1")).isEqualTo("2030-01-07T10:00:00Z");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "null", "[1", "{\"format\": 2}", "{\"format\": 1}", """
{"format": 1, "day": "2030-01-07", "rows": [null], "meters": {}, "marks": {}, "spent": {}}"""})
    void aRecordThatCannotBeReadIsReportedAndNeverOverwritten(String text) throws IOException {
        records.write(OPEN, null, zip(text));
        Shard shard = leader();
        shard.add(start());

        assertThatThrownBy(shard::flush)
                .isInstanceOf(StoreException.class)
                .hasMessageContaining(OPEN.name() + " cannot be read");
        assertThat(records.writes).isOne();
        assertThat(report().faults()).singleElement().asString().contains(OPEN.name());

        records.delete(OPEN);
        shard.flush();
        pass(1);
        assertThat(hours()).isOne();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 48})
    void aDeposedLeadersLateWriteCountsNothingTwice(int hoursLate) {
        Shard old = leader();
        old.add(start());
        old.flush();
        pass(30);
        Change stop = stop();
        old.add(stop);

        records.beforeWrite = key -> {
            records.beforeWrite = same -> {};
            Shard successor = leader();
            successor.add(stop);
            pass(1);
            successor.add(start());
            pass(2);
            successor.add(stop());
            pass(hoursLate);
            successor.flush();
        };
        old.flush();

        pass(5);
        assertThat(hours()).isEqualTo(32);
    }

    @Test
    void aCrashBetweenFilingAMonthAndTurningTheDayCountsNothingTwice() {
        Shard old = leader();
        old.add(start());
        old.flush();
        pass(30 * 24);
        Change stop = stop();
        old.add(stop);
        records.beforeWrite = key -> {
            if (key.isOpen()) {
                throw new StoreException("gone", null);
            }
        };
        assertThatThrownBy(old::flush).hasMessage("gone");
        assertThat(records.fetch(JANUARY)).isPresent();
        assertThat(hours()).isEqualTo(720);

        records.beforeWrite = key -> {};
        pass(24);
        Shard successor = leader();
        successor.add(stop);
        successor.flush();
        assertThat(hours()).isEqualTo(720);
    }

    @Test
    void aWriteWhoseAnswerWasLostIsNotCountedAgain() {
        Shard shard = leader();
        Shard twin = leader();
        Change start = start();
        pass(3);
        for (Shard each : List.of(shard, twin)) {
            each.add(start);
            each.add(stop());
        }
        twin.flush();
        shard.flush();

        assertThat(hours()).isEqualTo(3);
    }

    @Test
    void aMonthHoldsASixteenthOfTwentyThousandDailyUsersOfAnApp() {
        List<Row> rows = dailyUse(1250);

        assertThat(Codec.month(JANUARY, Codec.ofMonth(JANUARY, rows))).hasSameSizeAs(rows);
    }

    @Test
    void aFullMonthKeepsItsSumsAndTheNamesOfThoseWhoCostMost() {
        List<Row> rows = dailyUse(1900);
        rows.add(SampleUsage.row(Days.of(now), ADA, "web", "gpu", 1000, 24, 0));

        byte[] content = Codec.ofMonth(JANUARY, rows);

        List<Row> kept = Codec.month(JANUARY, content);
        assertThat(content.length).isLessThanOrEqualTo(UsageRecords.LARGEST);
        assertThat(sum(kept)).isEqualTo(sum(rows));
        assertThat(kept.stream().map(Row::user).distinct())
                .contains(ADA, Row.OTHERS)
                .hasSizeLessThan(1900);
    }

    /** No two figures are alike, which is the worst case for compression. */
    private static List<Row> dailyUse(int users) {
        Random random = new Random(1);
        List<Row> rows = new ArrayList<>();
        for (int user = 0; user < users; user++) {
            String address = Long.toString(random.nextLong() >>> 1, 36) + "@example.com";
            for (int day = 1; day <= 31; day++) {
                rows.add(SampleUsage.row(
                        LocalDate.of(2030, 1, day),
                        address,
                        "jupyterlab",
                        "large",
                        0.437,
                        10 * random.nextDouble(),
                        14 * random.nextDouble()));
            }
        }
        return rows;
    }

    private static Amount sum(List<Row> rows) {
        return rows.stream().map(Row::amount).reduce(Amount.ZERO, Amount::plus);
    }

    private Shard leader() {
        return new Shard(SHARD, records, new Books(records), clock);
    }

    private Change start() {
        return new Change("web-1", now, new Meter(ADA, "web", "gpu", 2, false, now, null));
    }

    private Change stop() {
        return new Change("web-1", now, null);
    }

    private void pass(int hours) {
        now = now.plus(Duration.ofHours(hours));
    }

    private double hours() {
        return Amount.hours(report().total().millis()).doubleValue();
    }

    private Report report() {
        return new UsageReader(records, clock)
                .report(new Selection(LocalDate.of(2030, 1, 1), Days.of(now), null, null, null), Report.By.APP);
    }

    private static String released(String name) throws IOException {
        return new ClassPathResource("released-usage/" + name).getContentAsString(UTF_8);
    }

    private static byte[] zip(String text) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream zipped = new GZIPOutputStream(bytes)) {
            zipped.write(text.getBytes(UTF_8));
        }
        return bytes.toByteArray();
    }
}

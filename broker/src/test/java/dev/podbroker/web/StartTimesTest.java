package dev.podbroker.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.crds.LastStart;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class StartTimesTest {
    @Test
    void oneSlowStartDoesNotCount() {
        assertThat(StartTimes.usual(Stream.of(start(1, 4, null), start(2, 5, null), start(3, 300, null)), null))
                .contains(Duration.ofSeconds(5));
    }

    @Test
    void oldStartsGiveWayToNewOnes() {
        Stream<LastStart> starts = IntStream.range(0, 100).mapToObj(at -> start(at, at < 90 ? 60 : 8, null));

        assertThat(StartTimes.usual(starts, null)).contains(Duration.ofSeconds(8));
    }

    @Test
    void neitherAnotherTierNorAnUnreadableRecordTellsAnything() {
        LastStart garbled = start(1, 5, "gpu");
        garbled.at = "yesterday";

        assertThat(StartTimes.usual(Stream.of(start(1, 5, "small"), garbled, new LastStart()), "gpu"))
                .isEmpty();
    }

    private static LastStart start(int at, int seconds, String tier) {
        LastStart start = new LastStart();
        start.at = Instant.ofEpochSecond(at).toString();
        start.millis = seconds * 1000L;
        start.tier = tier;
        return start;
    }
}

package dev.podbroker.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.crds.AppContainer;
import dev.podbroker.crds.AppSpec;
import dev.podbroker.crds.WarmPool;
import dev.podbroker.crds.WeeklySchedule;
import dev.podbroker.crds.WeeklySchedule.Day;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ScheduleTest {
    private static final int OTHERWISE = 1;

    @ParameterizedTest
    @CsvSource({
        "2026-01-05T08:44:59+01:00, 1, 2026-01-05T08:45+01:00",
        "2026-01-05T08:45+01:00, 30, 2026-01-05T12:00+01:00",
        "2026-01-05T12:00+01:00, 1, 2026-01-09T08:45+01:00",
        "2026-01-09T12:00+01:00, 1, 2026-01-12T08:45+01:00",
        "2026-03-27T12:00+01:00, 1, 2026-03-30T08:45+02:00",
        "2026-10-23T12:00+02:00, 1, 2026-10-26T08:45+01:00"
    })
    void followsTheZonesClocksOnItsDays(OffsetDateTime time, int size, OffsetDateTime next) {
        Schedule schedule = berlin(window("8:45", "12:00", 30, Day.MON, Day.FRI));

        assertThat(schedule.sizeAt(time.toInstant(), OTHERWISE)).isEqualTo(size);
        assertThat(schedule.nextChange(time.toInstant(), OTHERWISE)).contains(next.toInstant());
    }

    @Test
    void aWindowThatCrossesMidnightBelongsToTheDayOnWhichItOpens() {
        assertThat(changes(berlin(window("22:00", "06:00", 0, Day.SUN)), "2026-01-04T01:00+01:00", 3))
                .containsExactly("2026-01-04T22:00+01:00 0", "2026-01-05T06:00+01:00 1", "2026-01-11T22:00+01:00 0");
    }

    @Test
    void theLargestOfOverlappingWindowsCountsAndHiddenEdgesAreNoChange() {
        Schedule schedule =
                berlin(window("08:00", "18:00", 5), window("09:00", "10:00", 20), window("12:00", "13:00", 2));

        assertThat(changes(schedule, "2026-01-05T08:30+01:00", 3))
                .containsExactly("2026-01-05T09:00+01:00 20", "2026-01-05T10:00+01:00 5", "2026-01-05T18:00+01:00 1");
        assertThat(schedule.largest(OTHERWISE)).isEqualTo(20);
    }

    @Test
    void aSkippedTimeCountsAtTheJump() {
        assertThat(changes(berlin(window("02:30", "03:15", 4)), "2026-03-29T00:00+01:00", 2))
                .containsExactly("2026-03-29T03:00+02:00 4", "2026-03-29T03:15+02:00 1");
    }

    @Test
    void aWindowThatIsSkippedWholeOpensTheWeekAfter() {
        assertThat(changes(berlin(window("02:10", "02:50", 4, Day.SUN)), "2026-03-22T03:00+01:00", 1))
                .containsExactly("2026-04-05T02:10+02:00 4");
    }

    @Test
    void aRepeatedTimeCountsOnceAndTouchingWindowsLeaveNoGap() {
        Schedule schedule = berlin(window("22:00", "02:30", 4, Day.SAT), window("02:30", "04:00", 7, Day.SUN));

        assertThat(changes(schedule, "2026-10-24T12:00+02:00", 3))
                .containsExactly("2026-10-24T22:00+02:00 4", "2026-10-25T02:30+02:00 7", "2026-10-25T04:00+01:00 1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"Europe/Berlin", "America/Santiago", "America/Havana", "Australia/Lord_Howe"})
    void wholeDaysNeverChangeEvenWhereClocksMoveAtMidnight(String zone) {
        Schedule schedule = Schedule.of(stated(zone, window("00:00", "24:00", 3)));
        Instant start = Instant.parse("2026-01-01T00:00:00Z");

        for (int day = 0; day < 365; day += 7) {
            Instant time = start.plus(Duration.ofDays(day));
            assertThat(schedule.sizeAt(time, OTHERWISE)).isEqualTo(3);
            assertThat(schedule.nextChange(time, OTHERWISE)).isEmpty();
        }
    }

    @Test
    void aMissingOrUnsoundScheduleHasNoWindows() {
        for (Schedule none : List.of(Schedule.of(null), Schedule.of(stated("Mars", window("00:00", "24:00", 9))))) {
            assertThat(none.sizeAt(Instant.EPOCH, 2)).isEqualTo(2);
            assertThat(none.nextChange(Instant.EPOCH, 2)).isEmpty();
        }
    }

    @Test
    void anAppsProblemsNameTheirFields() {
        WeeklySchedule.Window noDays = window("24:00", "9am", -1);
        noDays.days = List.of();
        AppSpec spec = new AppSpec();
        spec.container = new AppContainer();
        spec.warmPool = new WarmPool();
        spec.warmPool.schedule =
                stated("Berlin", noDays, window("9:00", "09:00", 1), new WeeklySchedule.Window(), null);

        assertThat(AppRules.check("app", spec))
                .map(problem -> problem.field().replace("spec.warmPool.schedule.", ""))
                .containsExactly(
                        "timeZone",
                        "windows[0].days",
                        "windows[0].to",
                        "windows[0].from",
                        "windows[0].size",
                        "windows[1].to",
                        "windows[2].from",
                        "windows[2].to",
                        "windows[2].size",
                        "windows[3]");
    }

    /** Each change as Berlin's time and the new size. */
    private static List<String> changes(Schedule schedule, String after, int count) {
        return Stream.iterate(
                        OffsetDateTime.parse(after).toInstant(),
                        time -> schedule.nextChange(time, OTHERWISE).orElseThrow())
                .skip(1)
                .limit(count)
                .map(time -> OffsetDateTime.ofInstant(time, ZoneId.of("Europe/Berlin")) + " "
                        + schedule.sizeAt(time, OTHERWISE))
                .toList();
    }

    private static Schedule berlin(WeeklySchedule.Window... windows) {
        return Schedule.of(stated("Europe/Berlin", windows));
    }

    private static WeeklySchedule stated(String zone, WeeklySchedule.Window... windows) {
        WeeklySchedule stated = new WeeklySchedule();
        stated.timeZone = zone;
        stated.windows = Arrays.asList(windows);
        return stated;
    }

    private static WeeklySchedule.Window window(String from, String to, int size, Day... days) {
        WeeklySchedule.Window window = new WeeklySchedule.Window();
        window.days = days.length == 0 ? null : List.of(days);
        window.from = from;
        window.to = to;
        window.size = size;
        return window;
    }
}

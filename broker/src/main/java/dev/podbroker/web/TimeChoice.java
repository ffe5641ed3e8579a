package dev.podbroker.web;

import dev.podbroker.catalog.Durations;
import java.time.Duration;
import java.util.List;

/** A duration in a form's list. */
record TimeChoice(String value, String label, boolean usual) {

    static List<TimeChoice> of(List<Duration> durations, Duration usual) {
        return durations.stream()
                .map(each -> new TimeChoice(Durations.format(each), label(each), each.equals(usual)))
                .toList();
    }

    private static String label(Duration duration) {
        if (duration.equals(Duration.ofDays(duration.toDays()))) {
            return count(duration.toDays(), "day");
        }
        return duration.equals(Duration.ofHours(duration.toHours()))
                ? count(duration.toHours(), "hour")
                : Durations.format(duration);
    }

    private static String count(long number, String unit) {
        return number + " " + unit + (number == 1 ? "" : "s");
    }
}

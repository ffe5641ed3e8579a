package dev.podbroker.catalog;

import static java.util.Objects.requireNonNull;

import com.google.re2j.Pattern;
import dev.podbroker.crds.WeeklySchedule;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A size that follows the week.
 *
 * <p>A window opens, and closes, when the zone's clocks first show its time or a later one. So a time that daylight
 * saving skips counts at the jump, one that it repeats counts once, and windows that touch never leave a gap.
 */
public final class Schedule {
    private static final Schedule NONE = new Schedule(ZoneOffset.UTC, List.of());
    private static final Pattern TIME = Pattern.compile("([01]?\\d|2[0-3]):[0-5]\\d|24:00");
    private static final Duration DAY = Duration.ofDays(1);
    /** Two weeks and a day, because a change of the clocks can swallow one week's window whole. */
    private static final int DAYS_AHEAD = 15;

    private final ZoneId zone;
    private final List<Window> windows;

    /** Both times count from the midnight that begins the day, so {@code to} may exceed 24 hours. */
    private record Window(Set<DayOfWeek> days, Duration from, Duration to, int size) {}

    private record Span(Instant opens, Instant closes, int size) {
        boolean holds(Instant time) {
            return !time.isBefore(opens) && time.isBefore(closes);
        }
    }

    private Schedule(ZoneId zone, List<Window> windows) {
        this.zone = zone;
        this.windows = windows;
    }

    /** Reads a schedule. One that is missing, or that has {@link #problems}, has no windows. */
    public static Schedule of(@Nullable WeeklySchedule stated) {
        if (stated == null || !problems("", stated).isEmpty()) {
            return NONE;
        }
        return new Schedule(
                ZoneId.of(requireNonNull(stated.timeZone)),
                requireNonNull(stated.windows).stream().map(Schedule::window).toList());
    }

    /** What is wrong with the schedule that stands at {@code field}. */
    public static List<Problem> problems(String field, @Nullable WeeklySchedule stated) {
        List<Problem> problems = new ArrayList<>();
        if (stated == null) {
            return problems;
        }
        if (stated.timeZone == null) {
            problems.add(new Problem(field + ".timeZone", "is required"));
        } else if (!ZoneId.getAvailableZoneIds().contains(stated.timeZone)) {
            problems.add(new Problem(
                    field + ".timeZone", "'" + stated.timeZone + "' is not a time zone such as Europe/Berlin or UTC"));
        }
        if (stated.windows == null) {
            problems.add(new Problem(field + ".windows", "is required"));
        } else if (stated.windows.size() > WeeklySchedule.MAX_WINDOWS) {
            problems.add(new Problem(field + ".windows", "may hold " + WeeklySchedule.MAX_WINDOWS + " at most"));
        } else {
            for (int i = 0; i < stated.windows.size(); i++) {
                check(field + ".windows[" + i + "]", stated.windows.get(i), problems);
            }
        }
        return problems;
    }

    /** The largest size among the windows that are open, or {@code otherwise} if none is. */
    public int sizeAt(Instant time, int otherwise) {
        return sizeAt(spans(time, 1), time, otherwise);
    }

    /** The first instant after {@code time} with another size. Empty if the size never changes. */
    public Optional<Instant> nextChange(Instant time, int otherwise) {
        List<Span> spans = spans(time, DAYS_AHEAD + 1);
        int size = sizeAt(spans, time, otherwise);
        Instant horizon = time.plus(DAY.multipliedBy(DAYS_AHEAD));
        return spans.stream()
                .flatMap(span -> Stream.of(span.opens(), span.closes()))
                .filter(edge -> edge.isAfter(time) && edge.isBefore(horizon))
                .sorted()
                .filter(edge -> sizeAt(spans, edge, otherwise) != size)
                .findFirst();
    }

    /** The largest size that any time of the week may have. */
    public int largest(int otherwise) {
        return windows.stream().mapToInt(Window::size).reduce(otherwise, Math::max);
    }

    private static int sizeAt(List<Span> spans, Instant time, int otherwise) {
        return spans.stream()
                .filter(span -> span.holds(time))
                .mapToInt(Span::size)
                .max()
                .orElse(otherwise);
    }

    /** The windows as they fall from the day before {@code time} on. */
    private List<Span> spans(Instant time, int daysAhead) {
        LocalDate today = LocalDate.ofInstant(time, zone);
        return today.minusDays(1)
                .datesUntil(today.plusDays(daysAhead + 1L))
                .flatMap(date -> windows.stream()
                        .filter(window -> window.days().contains(date.getDayOfWeek()))
                        .map(window -> new Span(at(date, window.from()), at(date, window.to()), window.size())))
                .toList();
    }

    private Instant at(LocalDate date, Duration sinceMidnight) {
        LocalDateTime shown = date.atStartOfDay().plus(sinceMidnight);
        ZoneOffsetTransition change = zone.getRules().getTransition(shown);
        return change != null && change.isGap()
                ? change.getInstant()
                : shown.atZone(zone).toInstant();
    }

    private static Window window(WeeklySchedule.Window stated) {
        Duration from = sinceMidnight(requireNonNull(stated.from));
        Duration to = sinceMidnight(requireNonNull(stated.to));
        Set<DayOfWeek> days = EnumSet.allOf(DayOfWeek.class);
        List<WeeklySchedule.Day> listed = stated.days;
        if (listed != null) {
            days.removeIf(day -> listed.stream().noneMatch(named -> day.name().startsWith(named.name())));
        }
        return new Window(days, from, to.compareTo(from) > 0 ? to : to.plus(DAY), requireNonNull(stated.size));
    }

    private static Duration sinceMidnight(String time) {
        int colon = time.indexOf(':');
        return Duration.ofHours(Integer.parseInt(time.substring(0, colon)))
                .plusMinutes(Integer.parseInt(time.substring(colon + 1)));
    }

    private static void check(String field, WeeklySchedule.@Nullable Window window, List<Problem> problems) {
        if (window == null) {
            problems.add(new Problem(field, "is empty"));
            return;
        }
        if (window.days != null
                && (window.days.isEmpty() || window.days.stream().anyMatch(Objects::isNull))) {
            problems.add(new Problem(field + ".days", "must name days, Mon to Sun; leave it out for every day"));
        }
        Optional<Duration> from = time(field + ".from", window.from, problems);
        Optional<Duration> to = time(field + ".to", window.to, problems);
        if (from.equals(Optional.of(DAY))) {
            problems.add(new Problem(field + ".from", "must be before 24:00; a day begins at 00:00"));
        } else if (from.isPresent() && from.equals(to)) {
            problems.add(new Problem(field + ".to", "must differ from 'from'; a whole day is 00:00 to 24:00"));
        }
        if (window.size == null || window.size < 0) {
            problems.add(new Problem(field + ".size", window.size == null ? "is required" : "must be at least 0"));
        }
    }

    private static Optional<Duration> time(String field, @Nullable String text, List<Problem> problems) {
        if (text != null && TIME.matches(text)) {
            return Optional.of(sinceMidnight(text));
        }
        problems.add(new Problem(
                field, text == null ? "is required" : "'" + text + "' is not a time of day such as \"08:45\""));
        return Optional.empty();
    }
}

package dev.podbroker.homes;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which homes are wanted, and in what order. An empty text filters nothing.
 *
 * @param words all must be somewhere in the owner, the location or the session's name
 * @param unusedSince a home whose last use is not known is never taken for unused
 * @param page counts from 1
 */
public record HomeQuery(
        String words,
        String user,
        String app,
        Set<HomeRow.State> states,
        @Nullable Instant unusedSince,
        Order order,
        boolean reversed,
        int page,
        int pageSize) {

    public enum Order {
        USER,
        APP,
        SIZE,
        USED_AT
    }

    /** How many homes there are in a state, and their size together. */
    public record Tally(HomeRow.State state, int count, long bytes) {}

    /**
     * One page of what matches.
     *
     * @param bytes of all that match
     * @param states of those that match every filter but that by state
     * @param apps of all homes
     */
    public record Listing(List<HomeRow> items, int total, long bytes, List<Tally> states, List<String> apps) {}

    public HomeQuery onPage(int other) {
        return new HomeQuery(words, user, app, states, unusedSince, order, reversed, other, pageSize);
    }

    Listing select(List<HomeRow> all) {
        List<String> wanted = List.of(words.toLowerCase(Locale.ROOT).split("\\s+", -1));
        List<HomeRow> inAnyState =
                all.stream().filter(home -> matches(home, wanted)).toList();
        List<HomeRow> found = inAnyState.stream()
                .filter(home -> states.contains(home.state()))
                .sorted(comparator())
                .toList();
        return new Listing(
                found.stream().skip((page - 1L) * pageSize).limit(pageSize).toList(),
                found.size(),
                HomeRow.bytesOf(found),
                Stream.of(HomeRow.State.values())
                        .map(state -> tally(state, inAnyState))
                        .toList(),
                all.stream().map(HomeRow::app).distinct().sorted().toList());
    }

    private static Tally tally(HomeRow.State state, List<HomeRow> homes) {
        List<HomeRow> some =
                homes.stream().filter(home -> home.state() == state).toList();
        return new Tally(state, some.size(), HomeRow.bytesOf(some));
    }

    private boolean matches(HomeRow home, List<String> wanted) {
        String text = String.join(
                        " ", requireNonNullElse(home.user(), ""), home.location(), requireNonNullElse(home.name(), ""))
                .toLowerCase(Locale.ROOT);
        Instant used = home.usedAt();
        return (user.isEmpty() || user.equals(home.user()))
                && (app.isEmpty() || app.equals(home.app()))
                && (unusedSince == null
                        || (used != null && used.isBefore(unusedSince) && home.state() != HomeRow.State.IN_USE))
                && wanted.stream().allMatch(text::contains);
    }

    /** Ties are broken, so that no home is on two pages. */
    private Comparator<HomeRow> comparator() {
        Comparator<HomeRow> first = switch (order) {
            case USER -> Comparator.comparing(home -> requireNonNullElse(home.user(), ""));
            case APP -> Comparator.comparing(HomeRow::app);
            case SIZE -> Comparator.comparingLong(home -> requireNonNullElse(home.bytes(), -1L));
            case USED_AT -> Comparator.comparing(home -> requireNonNullElse(home.usedAt(), Instant.MIN));
        };
        return (reversed ? first.reversed() : first).thenComparing(HomeRow::location);
    }
}

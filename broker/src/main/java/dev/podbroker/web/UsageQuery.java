package dev.podbroker.web;

import dev.podbroker.identity.User;
import dev.podbroker.usage.Days;
import dev.podbroker.usage.Report;
import dev.podbroker.usage.Selection;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which usage a request asks for. Days that are not kept, or have yet to come, are left off its ends. */
record UsageQuery(Selection selection, Report.By by) {
    static final int USUAL_DAYS = 30;

    static UsageQuery of(ListAddress address, LocalDate today) {
        LocalDate first = Days.firstKept(today);
        LocalDate to = day(address, "to").orElse(today);
        LocalDate from = day(address, "from").orElse(to.minusDays(USUAL_DAYS - 1));
        if (from.isAfter(today)) {
            throw Failure.invalid("InvalidQuery", "from", "Those days have yet to come. Today is " + today + " (UTC).");
        }
        if (from.isAfter(to)) {
            throw Failure.invalid("InvalidQuery", "from", "from, " + from + ", is after to, " + to + ".");
        }
        if (to.isBefore(first)) {
            throw Failure.invalid("InvalidQuery", "to", "Usage is kept from " + first + " on.");
        }
        return new UsageQuery(
                new Selection(
                        Collections.max(List.of(from, first)),
                        Collections.min(List.of(to, today)),
                        user(address),
                        address.query().get("app"),
                        address.query().get("tier")),
                by(address.query().getOrDefault("by", "app")));
    }

    private static Optional<LocalDate> day(ListAddress address, String name) {
        String text = address.get(name);
        try {
            // Longer years parse too, but the calendar cannot count from all of them.
            return text.isEmpty() ? Optional.empty() : Optional.of(LocalDate.parse(text.length() == 10 ? text : ""));
        } catch (DateTimeParseException e) {
            throw Failure.invalid(
                    "InvalidQuery", name, name + " must be a day such as 2030-01-31, not '" + text + "'.");
        }
    }

    private static @Nullable String user(ListAddress address) {
        String text = address.get("user");
        return text.isEmpty()
                ? null
                : User.parse(text)
                        .orElseThrow(
                                () -> Failure.invalid("InvalidQuery", "user", "'" + text + "' is no user's address."))
                        .address();
    }

    private static Report.By by(String word) {
        return Stream.of(Report.By.values())
                .filter(by -> by.word().equals(word))
                .findFirst()
                .orElseThrow(() ->
                        Failure.invalid("InvalidQuery", "by", "by must be app, user or tier, not '" + word + "'."));
    }
}

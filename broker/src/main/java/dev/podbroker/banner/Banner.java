package dev.podbroker.banner;

import dev.podbroker.catalog.Cause;
import dev.podbroker.catalog.Refusal;
import dev.podbroker.catalog.RefusedException;
import dev.podbroker.identity.User;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A message in plain text, for everyone who is signed in. */
public record Banner(
        String message,
        String level,
        @Nullable Instant until,
        @Nullable String setBy,
        @Nullable Instant setAt) {
    public static final int LONGEST_MESSAGE = 500;
    public static final List<String> LEVELS = List.of("info", "warning", "critical");

    /**
     * Takes an admin's {@code message}, {@code level} and {@code until}.
     *
     * @throws RefusedException that names the field at fault
     */
    public static Banner compose(Map<String, String> fields, User admin, Instant now) {
        String message = fields.getOrDefault("message", "")
                .replaceAll("[\\s\\p{Cc}\\p{Z}]+", " ")
                .strip();
        if (message.isEmpty() || message.length() > LONGEST_MESSAGE) {
            throw invalid("message", "The message must have 1 to " + LONGEST_MESSAGE + " characters.");
        }
        String level = fields.getOrDefault("level", LEVELS.get(0));
        if (!LEVELS.contains(level)) {
            throw invalid("level", "The level must be one of " + String.join(", ", LEVELS) + ".");
        }
        Instant until = timeOf(fields.get("until"));
        if (fields.containsKey("until") && until == null) {
            throw invalid("until", "The end must be a time with its zone, such as 2030-01-31T18:00:00Z.");
        }
        if (until != null && !until.isAfter(now)) {
            throw invalid("until", "The end must be in the future.");
        }
        return new Banner(message, level, until, admin.address(), now.truncatedTo(ChronoUnit.SECONDS));
    }

    /** Makes the best of what is stored, which may have been written by hand. */
    public static Optional<Banner> read(Map<String, String> stored) {
        String message = stored.getOrDefault("message", "").strip();
        String level = stored.getOrDefault("level", "");
        return message.isEmpty()
                ? Optional.empty()
                : Optional.of(new Banner(
                        message.substring(0, Math.min(message.length(), LONGEST_MESSAGE)),
                        LEVELS.contains(level) ? level : LEVELS.get(0),
                        timeOf(stored.get("until")),
                        stored.get("setBy"),
                        timeOf(stored.get("setAt"))));
    }

    public Map<String, String> stored() {
        Map<String, String> stored = new TreeMap<>(Map.of("message", message, "level", level));
        Optional.ofNullable(until).ifPresent(time -> stored.put("until", time.toString()));
        Optional.ofNullable(setBy).ifPresent(admin -> stored.put("setBy", admin));
        Optional.ofNullable(setAt).ifPresent(time -> stored.put("setAt", time.toString()));
        return stored;
    }

    public boolean showsAt(Instant now) {
        return until == null || now.isBefore(until);
    }

    private static @Nullable Instant timeOf(@Nullable String text) {
        try {
            return text == null ? null : OffsetDateTime.parse(text).toInstant();
        } catch (DateTimeParseException e) {
            return null;
        }
    }

    private static RefusedException invalid(String field, String message) {
        return new RefusedException(new Refusal(Refusal.Kind.INVALID, new Cause("InvalidField", message), field));
    }
}

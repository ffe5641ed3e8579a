package dev.podbroker.controller;

import com.google.re2j.Pattern;
import dev.podbroker.store.Json;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.Optional;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** Reads the answer to an idle probe. */
final class ProbeAnswer {
    /** As seconds this is the year 5138, and as milliseconds 1973. */
    private static final double FIRST_MILLISECOND = 1e11;

    /** In 2001. A number that would be an earlier time is a count, as of connections, or a flag of 0 or 1. */
    private static final Instant FIRST_TIME = Instant.ofEpochSecond(1_000_000_000);

    private static final Pattern NUMBER = Pattern.compile("\\d{1,19}(\\.\\d{1,9})?");

    /** The answer says nothing about use. The message never quotes it, as a user's program wrote it. */
    static final class UnusableException extends RuntimeException {
        UnusableException(String why) {
            super(why, null, false, false);
        }
    }

    private ProbeAnswer() {}

    /**
     * The last use that the answer tells of, which is never later than now. Empty for a flag that is down, and for 0.
     *
     * @param field a member of the answer, or else a path to one with dots between its steps
     */
    static Optional<Instant> lastUse(String body, String field, Instant now) {
        JsonNode value = find(parse(body), field);
        if (value.isBoolean()) {
            return value.booleanValue() ? Optional.of(now) : Optional.empty();
        }
        Optional<Double> number = numberOf(value);
        if (number.isPresent()) {
            return ofNumber(number.get(), now);
        }
        Instant time = timeOf(value)
                .orElseThrow(() -> new UnusableException(
                        value.isMissingNode()
                                ? "The answer has no field " + field + "."
                                : "The field " + field + " is neither a time, a count nor true or false."));
        return Optional.of(time.isAfter(now) ? now : time);
    }

    private static JsonNode parse(String body) {
        try {
            return Json.parse(body, JsonNode.class);
        } catch (JacksonException e) {
            throw new UnusableException("The answer is not JSON.");
        }
    }

    private static JsonNode find(JsonNode answer, String field) {
        return answer.has(field)
                ? answer.path(field)
                : answer.at("/" + field.replace("~", "~0").replace("/", "~1").replace('.', '/'));
    }

    private static Optional<Double> numberOf(JsonNode value) {
        if (value.isNumber()) {
            return Optional.of(value.numberValue().doubleValue()).filter(number -> number >= 0);
        }
        return value.isString() && NUMBER.matches(value.stringValue())
                ? Optional.of(Double.parseDouble(value.stringValue()))
                : Optional.empty();
    }

    private static Optional<Instant> timeOf(JsonNode value) {
        String text = value.isString() ? value.stringValue() : "";
        try {
            return Optional.of(OffsetDateTime.parse(text.replace(' ', 'T')).toInstant());
        } catch (DateTimeParseException e) {
            return Optional.empty();
        }
    }

    private static Optional<Instant> ofNumber(double number, Instant now) {
        if (number == 0) {
            return Optional.empty();
        }
        Instant time = Instant.ofEpochMilli(Math.round(number < FIRST_MILLISECOND ? number * 1000 : number));
        return Optional.of(time.isBefore(FIRST_TIME) || time.isAfter(now) ? now : time);
    }
}

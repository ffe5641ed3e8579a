package dev.podbroker.catalog;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.crds.UserParam;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An option that a user may set, with its defaults filled in. */
public record Param(
        String name,
        String displayName,
        boolean bool,
        String defaultValue,
        @Nullable String regexp) {
    private static final int LONGEST_VALUE = 1024;

    static Param of(UserParam param) {
        String name = requireNonNullElse(param.name, "");
        boolean bool = param.type == UserParam.Type.BOOL;
        return new Param(
                name,
                requireNonNullElse(param.displayName, name),
                bool,
                requireNonNullElse(param.defaultValue, bool ? "false" : ""),
                bool || param.regexp == null || param.regexp.isEmpty() ? null : param.regexp);
    }

    /**
     * What is wrong with a value, as the end of a sentence.
     *
     * @throws PatternSyntaxException if the app's own pattern is broken
     */
    public Optional<String> objection(String value) {
        if (bool) {
            return value.equals("true") || value.equals("false")
                    ? Optional.empty()
                    : Optional.of("must be true or false");
        }
        if (value.length() > LONGEST_VALUE || value.chars().anyMatch(Character::isISOControl)) {
            return Optional.of("must be one line of at most " + LONGEST_VALUE + " characters");
        }
        return regexp == null || Patterns.compile(regexp, 0).matches(value)
                ? Optional.empty()
                : Optional.of("must match " + regexp);
    }
}

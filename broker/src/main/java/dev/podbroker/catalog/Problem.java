package dev.podbroker.catalog;

import java.util.List;
import java.util.stream.Collectors;

/**
 * Something wrong with an app.
 *
 * @param field a path such as {@code spec.nodeTiers[0].name}
 */
public record Problem(String field, String message) {

    public static Cause summarise(String reason, List<Problem> problems) {
        return new Cause(reason, problems.stream().map(Problem::toString).collect(Collectors.joining("; ")));
    }

    @Override
    public String toString() {
        return field + ": " + message;
    }
}

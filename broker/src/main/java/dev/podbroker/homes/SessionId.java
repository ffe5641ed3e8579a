package dev.podbroker.homes;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import java.util.Optional;

/** What can be told of a session from its id alone, which is all that is left of a deleted one. */
public record SessionId(String app, String userId) {
    private static final Pattern SHAPE = Pattern.compile("([a-z0-9][-a-z0-9]*)-([0-9a-f]{10})(?:-[0-9a-f]{6})?");

    public static Optional<SessionId> parse(String id) {
        Matcher parts = SHAPE.matcher(id);
        return parts.matches() ? Optional.of(new SessionId(parts.group(1), parts.group(2))) : Optional.empty();
    }
}

package dev.podbroker.selkies.bundle;

import dev.podbroker.catalog.Choices;
import dev.podbroker.identity.User;
import java.util.List;

/**
 * Whom a bundle is rendered for.
 *
 * @param id the user's id, which may be a pinned one
 * @param tags the known tags of the chosen repository
 */
public record Tenant(
        String user,
        String username,
        String id,
        String cookieValue,
        String sessionKey,
        boolean editable,
        Choices choices,
        List<String> tags) {

    /** For a render that nothing is started from, and that is the same each time. */
    public static Tenant sample(User user, Choices choices) {
        return new Tenant(
                user.address(), user.address(), user.id(), "sample_cookie", "abc-defg-hij", false, choices, List.of());
    }

    /** The same, for checks in which it does not matter who the user is. */
    public static Tenant sample(Choices choices) {
        return sample(User.of("user@example.com"), choices);
    }

    @Override
    public String toString() {
        return "Tenant[" + user + "]";
    }
}

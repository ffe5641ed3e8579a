package dev.podbroker.identity;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A verified user, with what decides their access.
 *
 * @param staleGroups those that the provider has not confirmed for too long. They open nothing, and end nothing either
 * @param proof null where no request is behind it, as in the controller
 */
public record Caller(
        User user,
        Set<String> groups,
        Set<String> staleGroups,
        boolean suspended,
        @Nullable Proof proof) {

    public Caller(User user, Set<String> groups) {
        this(user, groups, Set.of(), false, null);
    }

    /** Whether they came with a personal token, which must not be able to outlive its own revocation. */
    public boolean byToken() {
        return proof != null && proof.kind() == Proof.Kind.TOKEN;
    }
}

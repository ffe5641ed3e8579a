package dev.podbroker.quota;

import dev.podbroker.identity.User;
import java.util.HashMap;
import java.util.Map;

/** Gives each user so many places at once. */
final class Places {
    private final int most;
    private final Map<User, Integer> taken = new HashMap<>();

    Places(int most) {
        this.most = most;
    }

    synchronized boolean take(User user) {
        if (taken.getOrDefault(user, 0) >= most) {
            return false;
        }
        taken.merge(user, 1, Integer::sum);
        return true;
    }

    synchronized void release(User user) {
        taken.computeIfPresent(user, (same, count) -> count == 1 ? null : count - 1);
    }
}

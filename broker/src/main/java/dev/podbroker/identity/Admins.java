package dev.podbroker.identity;

import java.util.Set;

/** The users named by {@code --admin}. */
public record Admins(Set<User> users) {
    public boolean include(Caller caller) {
        return users.contains(caller.user());
    }
}

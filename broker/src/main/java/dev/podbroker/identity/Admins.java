package dev.podbroker.identity;

import java.util.Collections;
import java.util.Set;

/** Those named by {@code --admin} and {@code --admin-group}. */
public record Admins(Set<User> users, Set<String> groups) {
    public boolean include(Caller caller) {
        return users.contains(caller.user()) || !Collections.disjoint(groups, caller.groups());
    }
}

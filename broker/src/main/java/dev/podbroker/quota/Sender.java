package dev.podbroker.quota;

import dev.podbroker.identity.Caller;
import dev.podbroker.identity.User;

/** Whom a request counts against. A user's tokens count apart, or a runaway script would keep them from revoking it. */
public record Sender(User user, boolean byToken) {
    public static Sender of(Caller caller) {
        return new Sender(caller.user(), caller.byToken());
    }

    public boolean is(Caller caller) {
        return byToken == caller.byToken() && user.equals(caller.user());
    }

    @Override
    public String toString() {
        return byToken ? "A token of " + user : user.address();
    }
}

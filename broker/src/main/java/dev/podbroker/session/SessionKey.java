package dev.podbroker.session;

import dev.podbroker.identity.User;
import dev.podbroker.store.Digests;
import org.jspecify.annotations.Nullable;

/**
 * Which session is meant. Ownership compares keys, since ids are short enough to collide.
 *
 * @param name null for the user's usual session of the app
 */
public record SessionKey(String app, User user, @Nullable String name) {

    public SessionKey {
        name = name == null || name.isEmpty() ? null : name;
    }

    /** Frozen: it names the session's home. */
    public String id() {
        return app + "-" + user.id()
                + (name == null ? "" : "-" + Digests.sha1(name).substring(0, 6));
    }
}

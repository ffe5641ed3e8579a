package dev.podbroker.selkies.migrate;

import com.google.re2j.Pattern;
import dev.podbroker.identity.User;
import dev.podbroker.store.Digests;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An address as Selkies was given it. It kept the case, so one user may have had several ids. */
record Spelling(String text, User user, String id) {
    private static final String PREFIX = "user-";
    private static final Pattern USER_NAMESPACE = Pattern.compile(PREFIX + "[0-9a-f]{10}");

    static Optional<Spelling> of(@Nullable String text) {
        return text == null
                ? Optional.empty()
                : User.parse(text)
                        .map(user -> new Spelling(text, user, Digests.sha1(text).substring(0, 10)));
    }

    static boolean isUserNamespace(@Nullable String name) {
        return name != null && USER_NAMESPACE.matches(name);
    }

    static String namespaceOf(String id) {
        return PREFIX + id;
    }

    String namespace() {
        return namespaceOf(id);
    }
}

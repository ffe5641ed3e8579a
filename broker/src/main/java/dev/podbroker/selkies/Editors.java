package dev.podbroker.selkies;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.catalog.AccessRule;
import dev.podbroker.crds.AppSpec;
import dev.podbroker.identity.Caller;
import dev.podbroker.identity.User;
import java.util.List;
import java.util.Set;

/** An app's {@code editors}, which Selkies' API and templates tell of. */
public final class Editors {
    private Editors() {}

    /** By the rules of {@code authorizedUsers}, except that no list means nobody. */
    public static boolean include(AppSpec spec, User user) {
        AppSpec rule = new AppSpec();
        rule.authorizedUsers = requireNonNullElse(spec.editors, List.of());
        return AccessRule.of(rule, null).judge(new Caller(user, Set.of())) == AccessRule.Verdict.ALLOWED;
    }
}

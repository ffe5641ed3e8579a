package dev.podbroker.catalog;

import static java.util.Objects.requireNonNullElse;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.podbroker.crds.AppSpec;
import dev.podbroker.identity.Caller;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Who may use an app. */
public final class AccessRule {
    private static final AccessRule EVERYONE = new AccessRule(true, List.of(), Set.of(), null);

    public enum Verdict {
        ALLOWED,
        /** A sound rule leaves the user out, which also ends their session. */
        EXCLUDED,
        /** The rule is missing or broken. Access is refused, but a slip of the pen stops nobody's pod. */
        UNDECIDED,
        /** Only a group that has gone stale would let the user in. That too refuses access and stops no pod. */
        UNCONFIRMED
    }

    private final boolean open;
    private final List<UserPattern> users;
    private final Set<String> groups;
    private final @Nullable Problem fault;

    private AccessRule(boolean open, List<UserPattern> users, Set<String> groups, @Nullable Problem fault) {
        this.open = open;
        this.users = users;
        this.groups = groups;
        this.fault = fault;
    }

    /**
     * The rule that an app states.
     *
     * @param listed the data of the ConfigMap that the app names under {@code authorization}, if it exists */
    public static AccessRule of(AppSpec spec, @Nullable Map<String, String> listed) {
        if (spec.authorizedUsers == null && spec.authorizedGroups == null && spec.authorization == null) {
            return EVERYONE;
        }
        List<Entry> entries = new ArrayList<>();
        List<String> inline = requireNonNullElse(spec.authorizedUsers, List.of());
        for (int i = 0; i < inline.size(); i++) {
            entries.add(
                    new Entry("spec.authorizedUsers[" + i + "]", inline.get(i).trim()));
        }
        if (spec.authorization != null) {
            if (listed == null) {
                return broken("spec.authorization", "the ConfigMap " + listName(spec) + " does not exist");
            }
            listed.values().stream()
                    .flatMap(String::lines)
                    .map(String::trim)
                    .filter(line -> !line.isEmpty() && !line.startsWith("#"))
                    .forEach(line -> entries.add(new Entry("spec.authorization", line)));
        }
        // An unset template variable leaves a blank, which must not pass for a rule that excludes everyone.
        entries.removeIf(entry -> entry.text().isEmpty());
        Set<String> groups = Stream.ofNullable(spec.authorizedGroups)
                .flatMap(List::stream)
                .filter(group -> !group.isBlank())
                .collect(Collectors.toSet());
        if (entries.isEmpty() && groups.isEmpty()) {
            String field = spec.authorizedUsers != null
                    ? "spec.authorizedUsers"
                    : spec.authorizedGroups != null ? "spec.authorizedGroups" : "spec.authorization";
            return broken(field, "the list is empty");
        }
        return compile(entries, groups);
    }

    /** The name of the ConfigMap under {@code authorization}, or the empty string. */
    public static String listName(AppSpec spec) {
        return Optional.ofNullable(spec.authorization)
                .map(source -> source.configMapRef)
                .map(reference -> reference.name)
                .orElse("");
    }

    static AccessRule broken(String field, String why) {
        return new AccessRule(false, List.of(), Set.of(), new Problem(field, why + ", so the app is closed to all"));
    }

    private static AccessRule compile(List<Entry> entries, Set<String> groups) {
        List<UserPattern> users = new ArrayList<>();
        for (Entry entry : entries) {
            try {
                users.add(new UserPattern(
                        Patterns.compile(entry.text(), 0), Patterns.compile(entry.text(), Pattern.CASE_INSENSITIVE)));
            } catch (PatternSyntaxException e) {
                return broken(entry.field(), "'" + entry.text() + "' is no RE2 pattern (" + e.getDescription() + ")");
            }
        }
        return new AccessRule(false, users, groups, null);
    }

    public Optional<Problem> fault() {
        return Optional.ofNullable(fault);
    }

    public Verdict judge(Caller caller) {
        if (fault != null) {
            return Verdict.UNDECIDED;
        }
        boolean allowed = open
                || !Collections.disjoint(groups, caller.groups())
                || users.stream()
                        .anyMatch(pattern -> pattern.matches(caller.user().address()));
        if (allowed) {
            return Verdict.ALLOWED;
        }
        return Collections.disjoint(groups, caller.staleGroups()) ? Verdict.EXCLUDED : Verdict.UNCONFIRMED;
    }

    private record Entry(String field, String text) {}

    private record UserPattern(Pattern exact, Pattern anyCase) {
        /** Case is ignored for ASCII addresses only, or the Kelvin sign would pass for a k. */
        boolean matches(String address) {
            boolean ascii = address.chars().allMatch(c -> c < 0x80);
            return ascii
                    ? address.equalsIgnoreCase(exact.pattern()) || anyCase.matches(address)
                    : address.equals(exact.pattern()) || exact.matches(address);
        }
    }
}

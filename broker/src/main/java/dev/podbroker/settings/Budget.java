package dev.podbroker.settings;

import static dev.podbroker.settings.SettingsException.require;

import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What may be spent in a month, in the unit of tiers' {@code costPerHour}. With neither a user nor a group, it is
 * everyone's.
 *
 * @param perUser for each of them alone
 * @param total for all of them together
 */
public record Budget(
        @Nullable String user,
        @Nullable String group,
        @Nullable Double perUser,
        @Nullable Double total) {
    private static final double MOST = 1e12;

    public Budget {
        String entry = "broker.budgets: the entry for " + describe(user, group);
        require(user == null || group == null, entry + " names a group too; make two entries of it");
        require(
                (user == null || !user.isBlank()) && (group == null || !group.isBlank()),
                "broker.budgets: an entry names an empty user or group; leave both out to mean everyone");
        require(user == null || total == null, entry + " takes per-user, and no total");
        require(perUser != null || total != null, entry + " needs per-user or total");
        require(
                isAmount(perUser) && isAmount(total),
                entry + " must have amounts from 0 to 1000000000000, such as 50 or 12.5");
    }

    static void requireDistinct(List<Budget> budgets) {
        List<String> all = budgets.stream()
                .map(each ->
                        describe(each.user == null ? null : each.user.trim().toLowerCase(Locale.ROOT), each.group))
                .toList();
        all.forEach(whom ->
                require(all.indexOf(whom) == all.lastIndexOf(whom), "broker.budgets has two entries for " + whom));
    }

    private static boolean isAmount(@Nullable Double amount) {
        return amount == null || (amount >= 0 && amount <= MOST);
    }

    private static String describe(@Nullable String user, @Nullable String group) {
        if (user != null) {
            return "the user " + user;
        }
        return group == null ? "everyone" : "the group " + group;
    }
}

package dev.podbroker.usage;

import dev.podbroker.catalog.Cause;
import dev.podbroker.session.Allowance;
import java.time.Duration;
import java.time.YearMonth;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How one budget stands, with money as in {@link Amount}. With neither a user nor a group, everyone shares it.
 *
 * @param perHour how fast it is being spent now
 */
public record Balance(
        @Nullable String user, @Nullable String group, YearMonth month, long limit, long spent, long perHour) {
    private static final DateTimeFormatter MONTH = DateTimeFormatter.ofPattern("MMMM", Locale.ENGLISH);

    public boolean isSpent() {
        return spent >= limit;
    }

    /** The part that is spent, where 1 is all of it. */
    public double share() {
        return limit == 0 ? 1 : (double) spent / limit;
    }

    /** How long it lasts at this rate. Empty if it is spent, or nothing is being spent. */
    Optional<Duration> lasts() {
        return isSpent() || perHour == 0
                ? Optional.empty()
                : Optional.of(Duration.ofMillis(
                        (long) Math.ceil((double) (limit - spent) / perHour * Amount.MILLIS_PER_HOUR)));
    }

    /** In words for a user whom it stops. */
    Cause cause() {
        String amount = String.format(Locale.ROOT, "%,.2f", Amount.money(limit));
        if (limit == 0) {
            return new Cause(
                    Allowance.SPENT,
                    whose() + " is 0, so only tiers without a price can be used. Your files are kept.");
        }
        return new Cause(
                Allowance.SPENT,
                whose() + " of " + amount + " for " + MONTH.format(month) + " is spent. Until 1 "
                        + MONTH.format(month.plusMonths(1))
                        + " (UTC), only tiers without a price can be used. Your files are kept.");
    }

    private String whose() {
        if (user != null) {
            return "Your budget";
        }
        return group == null ? "Everyone's shared budget" : "The " + group + " group's shared budget";
    }
}

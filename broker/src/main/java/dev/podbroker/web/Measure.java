package dev.podbroker.web;

import dev.podbroker.usage.Amount;
import java.util.Locale;

/** One of the four figures of usage, as pages show it. */
enum Measure {
    COST,
    HOURS,
    SAVED,
    ASLEEP;

    double of(Amount amount) {
        return (switch (this) {
                    case COST -> Amount.money(amount.cost());
                    case HOURS -> Amount.hours(amount.millis());
                    case SAVED -> Amount.money(amount.saved());
                    case ASLEEP -> Amount.hours(amount.asleepMillis());
                })
                .doubleValue();
    }

    String format(double value) {
        return String.format(Locale.ROOT, this == COST || this == SAVED ? "%,.2f" : "%,.1f", value);
    }

    String in(Amount amount) {
        return format(of(amount));
    }
}

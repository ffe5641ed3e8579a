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

    String format(double value, Money money) {
        return isMoney() ? money.of(value) : String.format(Locale.ROOT, "%,.1f", value);
    }

    String in(Amount amount, Money money) {
        return format(of(amount), money);
    }

    boolean isMoney() {
        return this == COST || this == SAVED;
    }
}

package dev.podbroker.web;

import dev.podbroker.usage.Amount;
import dev.podbroker.usage.Balance;
import java.math.BigDecimal;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/** How a budget stands this month. With neither a user nor a group, everyone shares it. */
record BudgetView(
        @Nullable String user,
        @Nullable String group,
        BigDecimal limit,
        BigDecimal spent,
        BigDecimal costPerHour,
        boolean exhausted,
        LocalDate renewsOn) {
    private static final int NEARLY_SPENT_PERCENT = 80;

    static BudgetView of(Balance balance) {
        return new BudgetView(
                balance.user(),
                balance.group(),
                Amount.money(balance.limit()),
                Amount.money(balance.spent()),
                Amount.money(balance.perHour()),
                balance.isSpent(),
                balance.month().plusMonths(1).atDay(1));
    }

    /** As a user whom it binds is told. */
    public String title() {
        if (user != null) {
            return "Your budget";
        }
        return group == null ? "Everyone's shared budget" : "The " + group + " group's shared budget";
    }

    public String standing(Money money) {
        return money.of(spent) + " of " + money.of(limit);
    }

    public int percent() {
        return exhausted ? 100 : (int) (100 * spent.doubleValue() / limit.doubleValue());
    }

    public String tone() {
        if (exhausted) {
            return "bad";
        }
        return percent() >= NEARLY_SPENT_PERCENT ? "warn" : "";
    }

    public String renews() {
        return UsageChart.DAY.format(renewsOn);
    }
}

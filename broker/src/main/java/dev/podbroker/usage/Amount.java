package dev.podbroker.usage;

import java.math.BigDecimal;
import java.math.RoundingMode;

/** Time in milliseconds, and money in millionths of the prices' unit, so that sums are exact. */
public record Amount(long millis, long cost, long asleepMillis, long saved) {
    public static final Amount ZERO = new Amount(0, 0, 0, 0);

    static final long MILLIS_PER_HOUR = 3_600_000;
    static final long MICROS_PER_UNIT = 1_000_000;

    public Amount plus(Amount other) {
        return new Amount(
                millis + other.millis, cost + other.cost, asleepMillis + other.asleepMillis, saved + other.saved);
    }

    public static BigDecimal hours(long millis) {
        return BigDecimal.valueOf(millis).divide(BigDecimal.valueOf(MILLIS_PER_HOUR), 6, RoundingMode.HALF_UP);
    }

    public static BigDecimal money(long micros) {
        return BigDecimal.valueOf(micros, 6);
    }
}

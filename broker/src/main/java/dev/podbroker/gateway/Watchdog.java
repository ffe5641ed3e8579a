package dev.podbroker.gateway;

import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Notices a connection's silence by counting ticks, so that progress costs neither a clock reading nor a new timer. */
final class Watchdog {
    private final Duration tick;
    private final Runnable eachTick;
    private final Supplier<Duration> limit;
    private final Consumer<Duration> expired;
    private @Nullable Future<?> ticker;
    private int quietTicks;

    /** Asks for the limit anew at each tick, and calls back with the one that was reached. */
    Watchdog(Duration tick, Runnable eachTick, Supplier<Duration> limit, Consumer<Duration> expired) {
        this.tick = tick;
        this.eachTick = eachTick;
        this.limit = limit;
        this.expired = expired;
    }

    void start(ScheduledExecutorService loop) {
        ticker = loop.scheduleWithFixedDelay(this::check, tick.toMillis(), tick.toMillis(), TimeUnit.MILLISECONDS);
    }

    void reset() {
        quietTicks = 0;
    }

    void stop() {
        if (ticker != null) {
            ticker.cancel(false);
        }
    }

    private void check() {
        eachTick.run();
        Duration current = limit.get();
        if (tick.multipliedBy(quietTicks++).compareTo(current) >= 0) {
            reset();
            expired.accept(current);
        }
    }
}

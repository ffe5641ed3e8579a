package dev.podbroker.quota;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.podbroker.identity.Caller;
import dev.podbroker.identity.User;
import dev.podbroker.settings.FairUse;
import dev.podbroker.settings.SettingsException;
import dev.podbroker.work.Errands;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;

class QuotasTest {
    private static final Caller ADA = new Caller(User.of("ada@example.com"), Set.of());
    private static final Caller BOB = new Caller(User.of("bob@example.com"), Set.of());

    /** It is about to overflow, which System.nanoTime may. */
    private long now = Long.MAX_VALUE - 1000;

    private final Quotas quotas = new Quotas(new FairUse(9, 9, 9, 9, 9, 1, 3, 4, 3), () -> now);

    @Test
    void aMinutesChangesMayComeAtOnceAndComeBackEvenly() {
        for (int minute = 0; minute < 2; minute++) {
            for (int change = 0; change < 4; change++) {
                quotas.change(ADA);
            }
            assertRetryAfter(15);
            quotas.change(BOB);
            pass(Duration.ofMillis(14_500));
            assertRetryAfter(1);
            pass(Duration.ofMillis(500));
            quotas.change(ADA);
            assertRetryAfter(15);
            pass(Duration.ofHours(1));
        }

        assertThat(quotas.timesMet(Limit.CHANGES_PER_MINUTE)).isEqualTo(6);
    }

    @Test
    void sendersWhoHaveRestedAreForgotten() {
        Pace pace = new Pace(60, () -> now);
        for (int user = 0; user < 10_000; user++) {
            assertThat(pace.take(new Sender(User.of("user" + user), false))).isZero();
            pass(Duration.ofMillis(100));
        }

        assertThat(pace.remembered()).isLessThan(1100);
    }

    @Test
    void logsAreLimitedInNumberAndInPace() {
        Runnable close = quotas.openLog(ADA);
        assertThatThrownBy(() -> quotas.openLog(ADA)).hasMessageContaining("1 logs at once");
        quotas.openLog(BOB);
        close.run();
        quotas.openLog(ADA).run();

        assertThatThrownBy(() -> quotas.openLog(ADA)).hasMessageContaining("3 times a minute");
    }

    @Test
    void oneSendersTasksLeaveThreadsForTheOthersAndAllRunInTheEnd() throws Exception {
        Errands pool = new Errands("test", 4);
        Semaphore gate = new Semaphore(0);
        AtomicInteger done = new AtomicInteger();
        Executor ada = quotas.lane(pool, "ada");
        for (int task = 0; task < 2 + 3; task++) {
            ada.execute(() -> {
                gate.acquireUninterruptibly();
                done.incrementAndGet();
            });
        }

        assertThatThrownBy(() -> ada.execute(done::incrementAndGet)).isInstanceOf(LimitException.class);
        assertThat(Errands.run(quotas.lane(pool, "bob"), () -> "served").get(1, TimeUnit.MINUTES))
                .isEqualTo("served");
        gate.release(5);
        await().atMost(Duration.ofMinutes(1)).until(() -> done.get() == 5);
        assertThat(Errands.run(ada, () -> "again").get(1, TimeUnit.MINUTES)).isEqualTo("again");
    }

    @Test
    void theSettingsAreChecked() {
        assertThat(new Binder(new MapConfigurationPropertySource()).bindOrCreate("broker.fair-use", FairUse.class))
                .isEqualTo(FairUse.DEFAULTS);
        assertThatThrownBy(() -> new FairUse(1, 0, 1, 1, 1, 1, 1, 1, 1))
                .isInstanceOf(SettingsException.class)
                .hasMessage("broker.fair-use.stalled-connections must be at least 1, not 0");
    }

    private void assertRetryAfter(long seconds) {
        assertThatThrownBy(() -> quotas.change(ADA))
                .isInstanceOfSatisfying(
                        LimitException.class,
                        limit -> assertThat(limit.retryAfterSeconds()).isEqualTo(seconds));
    }

    private void pass(Duration time) {
        now += time.toNanos();
    }
}

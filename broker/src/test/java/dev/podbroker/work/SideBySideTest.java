package dev.podbroker.work;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class SideBySideTest {
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final SideBySide sideBySide = new SideBySide(threads);
    private final AtomicInteger done = new AtomicInteger();

    @AfterEach
    void close() {
        threads.shutdownNow();
    }

    @Test
    void callsOverlapAndAllHaveEndedOnReturn() {
        CountDownLatch begun = new CountDownLatch(SideBySide.MOST_AT_ONCE);
        int calls = 2 * SideBySide.MOST_AT_ONCE + 1;

        sideBySide.run(Collections.nCopies(calls, () -> {
            begun.countDown();
            assertThat(opens(begun)).isTrue();
            done.incrementAndGet();
        }));

        assertThat(done).hasValue(calls);
    }

    @Test
    void theFirstFailureInTheListIsThrownAsItIsAndNoMoreIsBegun() {
        RuntimeException first = new IllegalStateException();
        CountDownLatch secondFailed = new CountDownLatch(1);
        List<Runnable> calls = new ArrayList<>(Collections.nCopies(SideBySide.MOST_AT_ONCE + 1, done::incrementAndGet));
        calls.set(0, () -> {
            assertThat(opens(secondFailed)).isTrue();
            throw first;
        });
        calls.set(1, () -> {
            secondFailed.countDown();
            throw new IllegalArgumentException();
        });

        assertThatThrownBy(() -> sideBySide.run(calls)).isSameAs(first);
        assertThat(done).hasValue(SideBySide.MOST_AT_ONCE - 2);
    }

    @Test
    void anInterruptEndsTheCallsAndIsKept() throws InterruptedException {
        Thread caller = Thread.currentThread();
        Runnable endless = () -> opens(new CountDownLatch(1));

        assertThatThrownBy(() -> sideBySide.run(List.of(endless, caller::interrupt)))
                .isInstanceOf(CancellationException.class);

        assertThat(Thread.interrupted()).isTrue();
        threads.shutdown();
        assertThat(threads.awaitTermination(20, SECONDS)).isTrue();
    }

    private static boolean opens(CountDownLatch latch) {
        try {
            return latch.await(60, SECONDS);
        } catch (InterruptedException e) {
            return false;
        }
    }
}

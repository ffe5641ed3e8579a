package dev.podbroker.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** A permit that a test can withdraw, and that counts its uses. */
final class CountingPermit implements Permit {
    final AtomicInteger opened = new AtomicInteger();
    final AtomicInteger closed = new AtomicInteger();
    volatile boolean holds = true;

    @Override
    public boolean holds() {
        return holds;
    }

    @Override
    public void opened() {
        opened.incrementAndGet();
    }

    @Override
    public void closed() {
        closed.incrementAndGet();
    }

    void awaitAllClosed(int uses) {
        await().atMost(Wire.LONGEST_WAIT)
                .untilAsserted(
                        () -> assertThat(List.of(opened.get(), closed.get())).containsOnly(uses));
    }
}

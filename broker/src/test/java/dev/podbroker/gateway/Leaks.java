package dev.podbroker.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.ByteBufUtil;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Collects the buffers that Netty finds were never released. */
final class Leaks {
    private final List<String> reports = new CopyOnWriteArrayList<>();

    Leaks() {
        settle(); // Earlier leaks are not ours.
        ByteBufUtil.setLeakListener((type, records) -> reports.add(records));
    }

    void assertNone() {
        settle();
        assertThat(reports).as("leaked buffers").isEmpty();
    }

    /** Netty reports a leak when it allocates, after the lost buffer has been collected. */
    private static void settle() {
        for (int round = 0; round < 2; round++) {
            ReferenceQueue<Object> collected = new ReferenceQueue<>();
            var marker = new WeakReference<>(new Object(), collected);
            await().pollDelay(Duration.ZERO).pollInterval(Duration.ofMillis(10)).until(() -> {
                System.gc();
                return marker.equals(collected.remove(1000));
            });
            ByteBufAllocator.DEFAULT.directBuffer(1).release();
        }
    }
}

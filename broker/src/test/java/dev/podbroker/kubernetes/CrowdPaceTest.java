package dev.podbroker.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class CrowdPaceTest {
    private final AtomicLong nanos = new AtomicLong();
    private final CrowdPace pace = new CrowdPace(nanos::get);

    @Test
    void onlyACrowdedNamespaceWaitsBetweenLooks() {
        assertThat(pace.delayOf("pool-web", () -> 5000)).isEmpty();
        assertThat(pace.delayOf("user-ada", () -> 3)).isEmpty();
        nanos.addAndGet(Duration.ofSeconds(1).toNanos());

        assertThat(pace.delayOf("user-ada", () -> 3)).isEmpty();
        assertThat(pace.delayOf("user-ada", () -> 3)).isEmpty();
        assertThat(pace.delayOf("pool-web", () -> 5000)).contains(Duration.ofSeconds(4));

        nanos.addAndGet(Duration.ofSeconds(4).toNanos());
        assertThat(pace.delayOf("pool-web", () -> 50_000)).isEmpty();
        assertThat(pace.delayOf("pool-web", () -> 50_000)).contains(Duration.ofSeconds(10));
    }
}

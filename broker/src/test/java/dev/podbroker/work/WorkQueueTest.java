package dev.podbroker.work;

import static org.awaitility.Awaitility.await;

import dev.podbroker.store.StaleWriteException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class WorkQueueTest {

    @Test
    void aKeyAddedOftenWhileItRunsRunsOnceMoreAndHoldsUpNoOther() {
        CompletableFuture<Void> finish = new CompletableFuture<>();
        List<String> runs = new CopyOnWriteArrayList<>();
        try (WorkQueue queue = new WorkQueue("test", 2, key -> {
            runs.add(key);
            if (key.equals("slow")) {
                finish.join();
            }
            return Optional.empty();
        })) {
            queue.add("slow");
            await().until(() -> runs.contains("slow"));
            IntStream.range(0, 100).forEach(i -> queue.add("slow"));
            queue.add("other");
            await().until(() -> runs.equals(List.of("slow", "other")));

            finish.complete(null);

            await().during(Duration.ofMillis(200)).until(() -> runs.equals(List.of("slow", "other", "slow")));
        }
    }

    @Test
    void aKeyIsTriedAgainAfterAFailureAndWhenItAsksToBe() {
        AtomicInteger runs = new AtomicInteger();
        try (WorkQueue queue = new WorkQueue("test", 1, key -> switch (runs.incrementAndGet()) {
            case 1, 2 -> throw new StaleWriteException(key);
            case 3 -> Optional.of(Duration.ofMillis(10));
            default -> Optional.empty();
        })) {
            queue.add("key");

            await().during(Duration.ofMillis(200)).until(() -> runs.get() == 4);
        }
    }
}

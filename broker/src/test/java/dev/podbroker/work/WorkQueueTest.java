package dev.podbroker.work;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.podbroker.store.StaleWriteException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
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
    void aKeyThatIsAddedGoesAheadOfReviewsEvenIfItWasOneOfThem() {
        List<String> runs = runsOf(102, queue -> {
            IntStream.range(0, 100).forEach(i -> queue.addForReview("review" + i));
            queue.add("launch");
            queue.add("review99");
            queue.addForReview("launch");
        });

        assertThat(runs).startsWith("first", "launch", "review99", "review0").doesNotHaveDuplicates();
    }

    @Test
    void aRushDoesNotPutReviewsOffUntilItIsOver() {
        List<String> runs = runsOf(102, queue -> {
            queue.addForReview("review");
            IntStream.range(0, 100).forEach(i -> queue.add("launch" + i));
        });

        assertThat(runs.indexOf("review")).isBetween(2, 10);
    }

    @Test
    void aChoreWaitsAndTakesOneTurnForAllThatCameMeanwhile() {
        List<Long> runs = new CopyOnWriteArrayList<>();
        try (WorkQueue queue = new WorkQueue("test", 2, key -> {
            runs.add(System.nanoTime());
            return Optional.empty();
        })) {
            long asked = System.nanoTime();
            synchronized (queue) { // So that none begins before all are added.
                IntStream.range(0, 100).forEach(i -> queue.addAsChore("chore"));
            }
            await().during(Work.CHORE_DELAY).until(() -> runs.size() == 1);
            assertThat(Duration.ofNanos(runs.get(0) - asked)).isGreaterThanOrEqualTo(Work.CHORE_DELAY);

            queue.addAsChore("chore");

            await().until(() -> runs.size() == 2);
        }
    }

    /** The order in which one worker takes the keys that were added while it was busy with its first. */
    private static List<String> runsOf(int count, Consumer<WorkQueue> fill) {
        CompletableFuture<Void> filled = new CompletableFuture<>();
        List<String> runs = new CopyOnWriteArrayList<>();
        try (WorkQueue queue = new WorkQueue("test", 1, key -> {
            runs.add(key);
            filled.join();
            return Optional.empty();
        })) {
            queue.add("first");
            await().until(() -> runs.contains("first"));
            fill.accept(queue);
            filled.complete(null);
            await().until(() -> runs.size() == count);
        }
        return runs;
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

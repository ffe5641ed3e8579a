package dev.podbroker.install;

import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;

/** Waits by asking again, which needs no right to list or watch. */
final class Patience {
    private static final long FIRST_PAUSE_MILLIS = 20;
    private static final long LONGEST_PAUSE_MILLIS = 2000;

    private Patience() {}

    /**
     * Returns once there is no obstacle. A failed call is an obstacle too, unless a right is missing.
     *
     * @param failure begins the message that names the last obstacle, when the time is up
     */
    static void await(Duration limit, String failure, Supplier<Optional<String>> obstacle) {
        long began = System.nanoTime();
        for (long pause = FIRST_PAUSE_MILLIS; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MILLIS)) {
            Optional<String> found = ask(obstacle);
            if (found.isEmpty()) {
                return;
            }
            if (Duration.ofNanos(System.nanoTime() - began).compareTo(limit) >= 0) {
                throw new InstallException(failure + " within " + limit.toSeconds() + " s: " + found.get());
            }
            try {
                Thread.sleep(pause);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new InstallException(failure + ": the wait was interrupted", e);
            }
        }
    }

    private static Optional<String> ask(Supplier<Optional<String>> obstacle) {
        try {
            return obstacle.get();
        } catch (KubernetesClientException e) {
            if (Items.isDenied(e)) {
                throw e;
            }
            return Optional.of(Items.describe(e));
        }
    }
}

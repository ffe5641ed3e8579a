package dev.podbroker.work;

import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;

/** Keys that wait to be worked on. */
public interface Work extends AutoCloseable {
    /** How long a chore is put off, so that it does not compete with the launch that caused it. */
    Duration CHORE_DELAY = Duration.ofMillis(200);

    /** Decides on which threads, and by which clock, work is done. */
    @FunctionalInterface
    interface Source {
        /** The task returns how long until its key is due again, if it is. */
        Work open(String name, int workers, Function<String, Optional<Duration>> task);
    }

    void add(String key);

    /** For one of many keys that nobody is waiting for. It gives way to those that are added. */
    default void addForReview(String key) {
        add(key);
    }

    /** For a key that may wait for {@link #CHORE_DELAY}. Whatever else happens to it meanwhile takes the same turn. */
    default void addAsChore(String key) {
        add(key);
    }

    @Override
    void close();
}

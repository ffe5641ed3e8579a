package dev.podbroker.store;

/** Ends a watch. */
@FunctionalInterface
public interface Subscription extends AutoCloseable {
    @Override
    void close();
}

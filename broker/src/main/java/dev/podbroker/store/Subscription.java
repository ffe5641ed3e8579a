package dev.podbroker.store;

/** Ends a watch. */
@FunctionalInterface
public interface Subscription extends AutoCloseable {
    @Override
    void close();

    /** Ends the other first, and then this one. */
    default Subscription and(Subscription other) {
        return () -> {
            other.close();
            close();
        };
    }
}

package dev.podbroker.store;

import java.util.List;
import java.util.function.Supplier;

/** Ends a watch. */
@FunctionalInterface
public interface Subscription extends AutoCloseable {
    @Override
    void close();

    /** Begins each in turn. If one throws, those before it are ended, so that another try makes no twins. */
    static Subscription ofAll(List<Supplier<Subscription>> parts) {
        Subscription begun = () -> {};
        for (Supplier<Subscription> part : parts) {
            try {
                begun = begun.and(part.get());
            } catch (RuntimeException e) {
                begun.close();
                throw e;
            }
        }
        return begun;
    }

    /** Ends the other first, and then this one, even if that fails. */
    default Subscription and(Subscription other) {
        return () -> {
            try {
                other.close();
            } finally {
                close();
            }
        };
    }
}

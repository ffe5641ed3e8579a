package dev.podbroker.store;

import java.util.function.Supplier;

/** The object was created, changed or deleted by someone else first. Read it again and decide anew. */
public final class StaleWriteException extends StoreException {
    private static final int ATTEMPTS = 8;

    public StaleWriteException(String name) {
        super(name + " was changed by someone else", null);
    }

    /** Runs a read-and-write, calling {@code refresh} and trying again for as long as it loses races, up to a limit. */
    public static <T> T retry(Supplier<T> write, Runnable refresh) {
        for (int attempt = 1; ; attempt++) {
            try {
                return write.get();
            } catch (StaleWriteException e) {
                if (attempt == ATTEMPTS) {
                    throw e;
                }
                refresh.run();
            }
        }
    }
}

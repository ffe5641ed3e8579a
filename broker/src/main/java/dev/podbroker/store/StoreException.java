package dev.podbroker.store;

import org.jspecify.annotations.Nullable;

/** The store could not be reached, or refused a call. */
public class StoreException extends RuntimeException {
    public StoreException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}

package dev.podbroker.install;

import dev.podbroker.store.StoreException;

/** The install is refused, or failed. The message says why, and what to do. */
final class InstallException extends StoreException {
    InstallException(String message) {
        super(message, null);
    }

    InstallException(String message, Throwable cause) {
        super(message, cause);
    }
}

package dev.podbroker.selkies.images;

/** Why a listing failed. The message goes into a status, so it holds no secret and nothing that changes by the try. */
final class RegistryException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final boolean denied;

    RegistryException(String message) {
        this(message, false);
    }

    RegistryException(String message, boolean denied) {
        super(message);
        this.denied = denied;
    }

    /** Whether other credentials might do better. */
    boolean denied() {
        return denied;
    }
}

package dev.podbroker.selkies.bundle;

import static java.util.Objects.requireNonNull;

import dev.podbroker.catalog.Cause;

/** Why a bundle cannot be rendered. For a fault in a file, the message starts with {@code configmap/file:line}. */
public final class BundleException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private static final String MISSING = "BundleMissing";

    private final String reason;

    private BundleException(String reason, String message) {
        super(message);
        this.reason = reason;
    }

    static BundleException missing(String configMap) {
        return new BundleException(MISSING, "the ConfigMap " + configMap + " does not exist");
    }

    static BundleException invalid(String message) {
        return new BundleException("InvalidBundle", message);
    }

    static BundleException refused(String message) {
        return new BundleException("InvalidOption", message);
    }

    /** Whether a ConfigMap is absent, and not faulty. */
    public boolean isMissing() {
        return reason.equals(MISSING);
    }

    public Cause asCause() {
        return new Cause(reason, requireNonNull(getMessage()));
    }
}

package dev.podbroker.selkies.kustomize;

/** A build that cannot be carried out. The message starts with the file and line. */
public final class BuildException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    BuildException(String message) {
        super(message);
    }
}

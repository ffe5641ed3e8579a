package dev.podbroker.cli.client;

/** Ends a command. Its message may quote a server, and never holds a token. */
final class ClientException extends RuntimeException {
    final Exit exit;

    /** One word for programs: the broker's own, if it was the broker that refused. */
    final String reason;

    ClientException(Exit exit, String reason, String message) {
        super(message, null, false, false);
        this.exit = exit;
        this.reason = reason;
    }

    static ClientException usage(String message) {
        return new ClientException(Exit.USAGE, "BadUsage", message);
    }

    static ClientException signedOut(String message) {
        return new ClientException(Exit.SIGNED_OUT, "SignedOut", message);
    }

    static ClientException interrupted() {
        Thread.currentThread().interrupt();
        return new ClientException(Exit.ERROR, "Interrupted", "Interrupted.");
    }
}

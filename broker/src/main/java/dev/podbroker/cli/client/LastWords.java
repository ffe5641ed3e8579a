package dev.podbroker.cli.client;

/** Runs if a signal ends the process while this is open. */
final class LastWords implements AutoCloseable {
    private final Thread hook;

    LastWords(Runnable words) {
        hook = new Thread(words, "last-words");
        Runtime.getRuntime().addShutdownHook(hook);
    }

    @Override
    public void close() {
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException e) {
            // The signal came first.
        }
    }
}

package dev.podbroker.cli.client;

/** Runs if a signal ends the process while this is open. */
final class LastWords implements AutoCloseable {
    private final Thread hook;
    private boolean said;

    LastWords(Runnable words) {
        hook = new Thread(() -> say(words), "last-words");
        Runtime.getRuntime().addShutdownHook(hook);
    }

    /** Other threads go on while the process ends, and must print nothing after the last words. */
    synchronized void unlessSaid(Runnable print) {
        if (!said) {
            print.run();
        }
    }

    private synchronized void say(Runnable words) {
        said = true;
        words.run();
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

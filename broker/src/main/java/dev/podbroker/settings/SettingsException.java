package dev.podbroker.settings;

/** The broker cannot start as it was asked to. The message says what to change. */
public final class SettingsException extends RuntimeException {
    public SettingsException(String message) {
        super(message);
    }

    static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new SettingsException(otherwise);
        }
    }
}

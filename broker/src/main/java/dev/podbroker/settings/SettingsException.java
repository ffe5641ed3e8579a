package dev.podbroker.settings;

import org.jspecify.annotations.Nullable;

/** The broker cannot start as it was asked to. The message says what to change. */
public final class SettingsException extends RuntimeException {
    public SettingsException(String message) {
        super(message);
    }

    static void requirePort(String setting, @Nullable Integer port) {
        require(port == null || (port >= 1 && port <= 65535), setting + " must be between 1 and 65535, not " + port);
    }

    static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new SettingsException(otherwise);
        }
    }
}

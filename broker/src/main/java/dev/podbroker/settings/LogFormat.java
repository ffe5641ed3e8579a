package dev.podbroker.settings;

/** How lines on standard output are written. */
public enum LogFormat {
    TEXT,
    /** One object a line, and nothing else. */
    JSON
}

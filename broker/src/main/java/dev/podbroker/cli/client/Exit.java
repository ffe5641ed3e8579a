package dev.podbroker.cli.client;

import java.util.LinkedHashMap;
import java.util.Map;

/** How a client command can end. Scripts rely on the numbers. */
enum Exit {
    DONE(0, "Done"),
    ERROR(1, "Any other error"),
    USAGE(2, "Bad usage, or an option that the broker does not take"),
    SIGNED_OUT(3, "Not signed in, or the token is no longer valid"),
    REFUSED(4, "Not allowed, at a limit, or the app is not ready"),
    NOT_FOUND(5, "No such app or session"),
    FAILED(6, "The session failed, or someone else changed it"),
    TIMED_OUT(7, "The time ran out; the start or stop goes on"),
    UNAVAILABLE(8, "The broker cannot be reached or is busy; try again");

    final int code;
    private final String meaning;

    Exit(int code, String meaning) {
        this.code = code;
        this.meaning = meaning;
    }

    static Exit ofStatus(int status) {
        return switch (status) {
            case 400, 413, 421 -> USAGE;
            case 401 -> SIGNED_OUT;
            case 402, 403, 409 -> REFUSED;
            case 404 -> NOT_FOUND;
            case 408, 429, 502, 503, 504 -> UNAVAILABLE;
            default -> ERROR;
        };
    }

    static Map<String, String> meanings() {
        Map<String, String> meanings = new LinkedHashMap<>();
        for (Exit exit : values()) {
            meanings.put(String.valueOf(exit.code), exit.meaning);
        }
        return meanings;
    }
}

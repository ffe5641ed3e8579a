package dev.podbroker.catalog;

/**
 * Why something is as it is.
 *
 * @param reason one word, for programs
 * @param message for people, cut to a length that suits a status
 */
public record Cause(String reason, String message) {
    private static final int LONGEST_MESSAGE = 3000;

    public Cause {
        if (message.length() > LONGEST_MESSAGE) {
            message = message.substring(0, LONGEST_MESSAGE) + "…";
        }
    }
}

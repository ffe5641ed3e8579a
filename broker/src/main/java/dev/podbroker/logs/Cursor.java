package dev.podbroker.logs;

import java.math.BigInteger;

/**
 * A place in a log.
 *
 * @param stream see {@link Printed#stream}
 * @param at that of the last line which the reader has
 */
record Cursor(String stream, long at) {
    static boolean isOne(String text) {
        return text.matches("[0-9a-f]{10}-[0-9]{1,19}") && new BigInteger(text.substring(11)).bitLength() < Long.SIZE;
    }

    static Cursor parse(String text) {
        return new Cursor(text.substring(0, 10), Long.parseLong(text.substring(11)));
    }

    String text() {
        return stream + "-" + at;
    }
}

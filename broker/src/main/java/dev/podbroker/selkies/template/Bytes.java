package dev.podbroker.selkies.template;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * Go's strings are bytes, and are measured, cut and ordered as such. So within this package a value's {@code String}
 * holds one byte of UTF-8 in each {@code char}.
 */
final class Bytes {
    static final int REPLACEMENT = 0xFFFD;

    private Bytes() {}

    static String encode(String text) {
        return of(text.getBytes(UTF_8));
    }

    static String decode(String bytes) {
        return new String(raw(bytes), UTF_8);
    }

    static String of(byte[] raw) {
        return new String(raw, ISO_8859_1);
    }

    static byte[] raw(String bytes) {
        return bytes.getBytes(ISO_8859_1);
    }

    static boolean isRune(long code) {
        return code >= 0 && code <= Character.MAX_CODE_POINT && (code < 0xD800 || code > 0xDFFF);
    }

    static String ofRune(long code) {
        return encode(Character.toString(isRune(code) ? (int) code : REPLACEMENT));
    }

    /** The code point that starts here, or -1 for a byte that starts none. */
    static int runeAt(String bytes, int at) {
        char first = bytes.charAt(at);
        if (first < 0x80) {
            return first;
        }
        int width = width(bytes, at);
        return width == 1 ? -1 : decode(bytes.substring(at, at + width)).codePointAt(0);
    }

    /** How many bytes the character here has. A stray byte is a character of its own. */
    static int width(String bytes, int at) {
        char first = bytes.charAt(at);
        int width = first >= 0xF0 ? 4 : first >= 0xE0 ? 3 : first >= 0xC0 ? 2 : 1;
        if (width == 1 || at + width > bytes.length()) {
            return 1;
        }
        String sequence = bytes.substring(at, at + width);
        return encode(decode(sequence)).equals(sequence) ? width : 1;
    }

    static int runeCount(String bytes) {
        int count = 0;
        for (int at = 0; at < bytes.length(); at += width(bytes, at)) {
            count++;
        }
        return count;
    }

    static String firstRunes(String bytes, int count) {
        int at = 0;
        for (int taken = 0; taken < count && at < bytes.length(); taken++) {
            at += width(bytes, at);
        }
        return bytes.substring(0, at);
    }

    static boolean isSpace(int rune) {
        return (rune >= '\t' && rune <= '\r') || rune == 0x85 || Character.isSpaceChar(rune);
    }
}

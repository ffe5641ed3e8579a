package dev.podbroker.selkies.template;

/** Writes strings and characters as Go's {@code %q} does. */
final class Quoting {
    /** The escapes of the control characters from {@link #FIRST_CONTROL} on. */
    static final String CONTROL_LETTERS = "abtnvfr";

    static final int FIRST_CONTROL = 7;

    private Quoting() {}

    static String string(String bytes, boolean asciiOnly) {
        Text quoted = new Text().add("\"");
        for (int at = 0; at < bytes.length(); at += Bytes.width(bytes, at)) {
            int rune = Bytes.runeAt(bytes, at);
            quoted.add(rune < 0 ? "\\x" + hex(bytes.charAt(at), 2) : escape(rune, '"', asciiOnly));
        }
        return quoted.add("\"").toString();
    }

    static String character(long code, boolean asciiOnly) {
        return "'" + escape(Bytes.isRune(code) ? (int) code : Bytes.REPLACEMENT, '\'', asciiOnly) + "'";
    }

    static boolean fitsBackQuotes(String bytes) {
        for (int at = 0; at < bytes.length(); at += Bytes.width(bytes, at)) {
            int rune = Bytes.runeAt(bytes, at);
            if ((rune < ' ' && rune != '\t') || rune == '`' || rune == 0x7F || rune == 0xFEFF) {
                return false;
            }
        }
        return true;
    }

    static boolean isPrintable(int rune) {
        int type = Character.getType(rune);
        boolean hidden = type == Character.CONTROL
                || type == Character.FORMAT
                || type == Character.PRIVATE_USE
                || type == Character.SURROGATE
                || type == Character.UNASSIGNED;
        return rune == ' ' || !(hidden || Character.isSpaceChar(rune));
    }

    static String hex(long value, int fewestDigits) {
        String digits = Long.toHexString(value);
        return "0".repeat(Math.max(0, fewestDigits - digits.length())) + digits;
    }

    private static String escape(int rune, char quote, boolean asciiOnly) {
        if (rune == quote || rune == '\\') {
            return "\\" + (char) rune;
        } else if (isPrintable(rune) && (rune < 0x80 || !asciiOnly)) {
            return Bytes.ofRune(rune);
        } else if (rune >= FIRST_CONTROL && rune < FIRST_CONTROL + CONTROL_LETTERS.length()) {
            return "\\" + CONTROL_LETTERS.charAt(rune - FIRST_CONTROL);
        } else if (rune < ' ') {
            return "\\x" + hex(rune, 2);
        }
        return rune <= 0xFFFF ? "\\u" + hex(rune, 4) : "\\U" + hex(rune, 8);
    }
}

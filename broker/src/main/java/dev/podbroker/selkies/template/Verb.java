package dev.podbroker.selkies.template;

/**
 * One directive of a format, such as {@code %-8.2f}.
 *
 * @param width 0 if not given
 * @param precision -1 if not given
 */
record Verb(int letter, String flags, int width, int precision) {
    static final Verb PLAIN = new Verb('v', "", 0, -1);

    boolean has(char flag) {
        return flags.indexOf(flag) >= 0;
    }

    /** Whether a flag changes how a scalar prints. With {@code v}, two of them choose a notation instead. */
    boolean modifies(char flag) {
        return letter != 'v' && has(flag);
    }

    boolean isGoSyntax() {
        return letter == 'v' && has('#');
    }

    boolean isOneOf(String letters) {
        return letters.indexOf(letter) >= 0;
    }

    boolean padsWithZeros() {
        return has('0') && !has('-');
    }

    Verb withLetter(int other) {
        return new Verb(other, letter == 'v' ? flags.replace("+", "").replace("#", "") : flags, width, precision);
    }

    String sign(boolean negative) {
        return negative ? "-" : modifies('+') ? "+" : has(' ') ? " " : "";
    }

    String pad(String bytes) {
        return pad(bytes, padsWithZeros() ? "0" : " ");
    }

    String pad(String bytes, String filler) {
        if (width == 0) {
            return bytes;
        }
        String padding = filler.repeat(Math.max(0, width - Bytes.runeCount(bytes)));
        return has('-') ? bytes + padding : padding + bytes;
    }
}

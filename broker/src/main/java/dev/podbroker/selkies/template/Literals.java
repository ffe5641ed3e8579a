package dev.podbroker.selkies.template;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import java.math.BigInteger;
import java.util.List;
import java.util.Locale;

/** Reads constants as Go writes them. */
final class Literals {
    private static final int LONGEST_NUMBER = 400;
    private static final String DIGITS = "\\d(?:_?\\d)*";
    private static final String HEX = "[0-9a-f](?:_?[0-9a-f])*";
    private static final String UNSIGNED_FLOAT =
            "(?:(?:D(?:\\.(?:D)?)?|\\.D)(?:e[+-]?D)?|0x(?:_?H(?:\\.(?:H)?)?|\\.H)p[+-]?D)"
                    .replace("D", DIGITS)
                    .replace("H", HEX);
    private static final Pattern INTEGER =
            Pattern.compile("([+-]?)(?:0x_?(" + HEX + ")|0b((?:_?[01])+)|0o?((?:_?[0-7])+)|(0|[1-9](?:_?\\d)*))");
    private static final List<Integer> RADIXES = List.of(16, 2, 8, 10);
    private static final Pattern FLOAT = Pattern.compile("[+-]?" + UNSIGNED_FLOAT);
    private static final Pattern IMAGINARY = Pattern.compile("([+-]?" + UNSIGNED_FLOAT + ")i");
    private static final Pattern COMPLEX =
            Pattern.compile("([+-]?" + UNSIGNED_FLOAT + ")([+-]" + UNSIGNED_FLOAT + ")i");
    private static final Pattern ESCAPE = Pattern.compile(
            "\\\\(?:[0-3][0-7]{2}|x[[:xdigit:]]{2}|u[[:xdigit:]]{4}|U[[:xdigit:]]{8}|[abfnrtv\\\\'\"])");
    private static final int LONGEST_ESCAPE = 10;

    private Literals() {}

    static Object number(String written) {
        if (written.length() > LONGEST_NUMBER) {
            throw new Fault("a number is longer than " + LONGEST_NUMBER + " characters");
        }
        String text = written.toLowerCase(Locale.ROOT);
        Matcher integer = INTEGER.matcher(text);
        if (integer.matches()) {
            return integer(integer, written);
        }
        if (FLOAT.matches(text) && text.chars().anyMatch(c -> ".ep".indexOf(c) >= 0)) {
            return real(text);
        }
        if (IMAGINARY.matches(text)) {
            return new Complex(0, real(text.substring(0, text.length() - 1)));
        }
        Matcher complex = COMPLEX.matcher(text);
        if (complex.matches()) {
            return new Complex(real(complex.group(1)), real(complex.group(2)));
        }
        throw new Fault("bad number " + written);
    }

    /** Whether Go's {@code ParseFloat} would take the text for a finite number. */
    static boolean isFloat(String text) {
        return text.length() <= LONGEST_NUMBER && !text.contains("_") && FLOAT.matches(text.toLowerCase(Locale.ROOT));
    }

    static String string(String quoted) {
        String body = Bytes.encode(quoted.substring(1, quoted.length() - 1));
        if (quoted.startsWith("`")) {
            return body.replace("\r", "");
        }
        StringBuilder value = new StringBuilder();
        int at = 0;
        while (at < body.length()) {
            if (body.charAt(at) == '\\') {
                String escape = escapeAt(body, at, '\'');
                int code = code(escape);
                value.append(
                        Character.toLowerCase(escape.charAt(1)) == 'u' ? Bytes.ofRune(code) : Character.toString(code));
                at += escape.length();
            } else {
                value.append(body.charAt(at++));
            }
        }
        return value.toString();
    }

    static long character(String quoted) {
        String body = quoted.substring(1, quoted.length() - 1);
        if (body.startsWith("\\") && escapeAt(body, 0, '"').equals(body)) {
            return code(body);
        }
        if (body.codePointCount(0, body.length()) != 1) {
            throw new Fault(quoted + " is not one character; strings go in double quotes");
        }
        return body.codePointAt(0);
    }

    private static long integer(Matcher parts, String written) {
        int form = 0;
        while (parts.group(form + 2) == null) {
            form++;
        }
        BigInteger value = new BigInteger(parts.group(1) + parts.group(form + 2).replace("_", ""), RADIXES.get(form));
        if (value.bitLength() >= Long.SIZE) {
            throw new Fault(written + " overflows int");
        }
        return value.longValue();
    }

    private static double real(String text) {
        double value = Double.parseDouble(text.replace("_", ""));
        if (Double.isInfinite(value)) {
            throw new Fault(text + " overflows float64");
        }
        return value;
    }

    private static String escapeAt(String body, int at, char otherQuote) {
        Matcher escape = ESCAPE.matcher(body.substring(at, Math.min(body.length(), at + LONGEST_ESCAPE)));
        if (!escape.lookingAt() || body.charAt(at + 1) == otherQuote) {
            throw new Fault("bad escape in quotes; write a backslash as \\\\, or use back quotes");
        }
        return escape.group();
    }

    private static int code(String escape) {
        char letter = escape.charAt(1);
        if (escape.length() == 2) {
            int control = Quoting.CONTROL_LETTERS.indexOf(letter);
            return control < 0 ? letter : Quoting.FIRST_CONTROL + control;
        }
        long code = letter <= '3' ? Long.parseLong(escape.substring(1), 8) : Long.parseLong(escape.substring(2), 16);
        if (!Bytes.isRune(code)) {
            throw new Fault(escape + " is no character");
        }
        return (int) code;
    }
}

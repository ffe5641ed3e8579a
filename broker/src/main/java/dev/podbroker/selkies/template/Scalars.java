package dev.podbroker.selkies.template;

import java.util.Locale;
import java.util.Optional;

/** Formats values that have no parts. */
final class Scalars {
    private Scalars() {}

    /** Empty if the verb is not one for this value. */
    static Optional<String> format(Object value, Verb verb) {
        if (value instanceof String text && verb.isOneOf("vsqxX")) {
            return Optional.of(string(text, verb));
        } else if (value instanceof Boolean && verb.isOneOf("vt")) {
            return Optional.of(verb.pad(value.toString()));
        } else if (Values.isInteger(value) && verb.isOneOf("vdboOxXcqU")) {
            return integer(Values.integer(value), verb);
        } else if (value instanceof Double number && verb.isOneOf(Floats.VERBS)) {
            return Optional.of(Floats.format(number, verb));
        } else if (value instanceof Complex number && verb.isOneOf(Floats.VERBS)) {
            Verb signed = new Verb(
                    verb.letter() == 'v' ? 'g' : verb.letter(),
                    verb.withLetter('g').flags() + "+",
                    verb.width(),
                    verb.precision());
            return Optional.of(
                    "(" + Floats.format(number.real(), verb) + Floats.format(number.imaginary(), signed) + "i)");
        } else if (value instanceof Pointer && verb.letter() == 'v') {
            return Optional.of(verb.pad("<nil>"));
        }
        return Optional.empty();
    }

    static String string(String bytes, Verb verb) {
        if (verb.isOneOf("xX")) {
            return verb.pad(hex(bytes, verb));
        }
        String text = verb.precision() < 0 ? bytes : Bytes.firstRunes(bytes, verb.precision());
        if (verb.letter() != 'q' && !verb.isGoSyntax()) {
            return verb.pad(text);
        }
        return verb.pad(
                verb.modifies('#') && Quoting.fitsBackQuotes(text)
                        ? "`" + text + "`"
                        : Quoting.string(text, verb.modifies('+')));
    }

    private static String hex(String bytes, Verb verb) {
        Text out = new Text();
        int length = verb.precision() < 0 ? bytes.length() : Math.min(bytes.length(), verb.precision());
        for (int i = 0; i < length; i++) {
            out.add(i > 0 && verb.has(' ') ? " " : "")
                    .add(verb.has('#') && (i == 0 || verb.has(' ')) ? "0x" : "")
                    .add(Quoting.hex(bytes.charAt(i), 2));
        }
        return verb.letter() == 'X' ? out.toString().toUpperCase(Locale.ROOT) : out.toString();
    }

    private static Optional<String> integer(long value, Verb verb) {
        return switch (verb.letter()) {
            case 'c' -> Optional.of(verb.pad(Bytes.ofRune(value)));
            case 'q' ->
                value < 0 || value > Character.MAX_CODE_POINT
                        ? Optional.empty()
                        : Optional.of(verb.pad(Quoting.character(value, verb.has('+'))));
            case 'U' -> Optional.of(verb.pad(codePoint(value, verb), " "));
            default -> Optional.of(verb.pad(digits(value, verb), " "));
        };
    }

    private static String codePoint(long value, Verb verb) {
        boolean shown = verb.has('#') && Bytes.isRune(value) && Quoting.isPrintable((int) value);
        return "U+" + Quoting.hex(value, Math.max(4, verb.precision())).toUpperCase(Locale.ROOT)
                + (shown ? " '" + Bytes.ofRune(value) + "'" : "");
    }

    private static String digits(long value, Verb verb) {
        if (value == 0 && verb.precision() == 0) {
            return "";
        }
        int radix = verb.isOneOf("xX") ? 16 : verb.isOneOf("oO") ? 8 : verb.letter() == 'b' ? 2 : 10;
        String sign = verb.sign(value < 0);
        String digits = Long.toUnsignedString(value < 0 ? -value : value, radix);
        int fewest = verb.precision() < 0 && verb.padsWithZeros() ? verb.width() - sign.length() : verb.precision();
        digits = "0".repeat(Math.max(0, fewest - digits.length())) + digits;
        String prefix = verb.letter() == 'O' ? "0o" : "";
        if (verb.modifies('#')) {
            prefix += radix == 16 ? "0x" : radix == 2 ? "0b" : radix == 8 && !digits.startsWith("0") ? "0" : "";
        }
        return sign + (verb.letter() == 'X' ? (prefix + digits).toUpperCase(Locale.ROOT) : prefix + digits);
    }
}

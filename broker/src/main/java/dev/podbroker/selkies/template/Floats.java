package dev.podbroker.selkies.template;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Locale;

/** Formats a float as Go does. Java's own formats round differently, and do not always find the fewest digits. */
final class Floats {
    static final String VERBS = "vbeEfFgGxX";

    private static final int USUAL_PRECISION = 6;
    /** No double has a digit other than zero further behind the point. */
    private static final int FINEST = 1100;

    private static final int FRACTION_BITS = 52;
    private static final int FRACTION_DIGITS = FRACTION_BITS / 4;

    private Floats() {}

    static String format(double value, Verb verb) {
        if (Double.isNaN(value)) {
            return verb.pad(verb.sign(false) + "NaN", " ");
        }
        String sign = verb.sign(Math.copySign(1, value) < 0);
        if (Double.isInfinite(value)) {
            return verb.pad((sign.isEmpty() ? "+" : sign) + "Inf", " ");
        }
        String number = unsigned(Math.abs(value), verb);
        if (verb.modifies('#') && verb.letter() != 'b') {
            number = withPoint(number, verb);
        }
        number = verb.isOneOf("EGX") ? number.toUpperCase(Locale.ROOT) : number;
        int zeros = verb.padsWithZeros() ? Math.max(0, verb.width() - sign.length() - number.length()) : 0;
        return verb.pad(sign + "0".repeat(zeros) + number);
    }

    /** As {@code encoding/json} writes it. */
    static String json(double value) {
        if (!Double.isFinite(value)) {
            throw new Fault("JSON has no number " + value);
        }
        double size = Math.abs(value);
        BigDecimal digits = shortest(size);
        return (Math.copySign(1, value) < 0 ? "-" : "")
                + (size != 0 && (size < 1e-6 || size >= 1e21)
                        ? scientific(digits, digits.precision() - 1).replace("e-0", "e-")
                        : digits.toPlainString());
    }

    private static String unsigned(double value, Verb verb) {
        int precision = verb.precision() < 0 ? USUAL_PRECISION : verb.precision();
        return switch (Character.toLowerCase(verb.letter())) {
            case 'b' -> binary(value);
            case 'x' -> hexadecimal(value, verb.precision());
            case 'e' -> scientific(rounded(value, precision + 1), precision);
            case 'f' ->
                new BigDecimal(value)
                                .setScale(Math.min(precision, FINEST), RoundingMode.HALF_EVEN)
                                .toPlainString()
                        + "0".repeat(Math.max(0, precision - FINEST));
            default -> general(value, verb.precision());
        };
    }

    private static String general(double value, int precision) {
        BigDecimal digits = precision < 0 ? shortest(value) : rounded(value, Math.max(1, precision));
        int exponent = exponent(digits);
        return exponent < -4 || exponent >= (precision < 0 ? USUAL_PRECISION : Math.max(1, precision))
                ? scientific(digits, digits.precision() - 1)
                : digits.toPlainString();
    }

    private static String scientific(BigDecimal number, int decimals) {
        String digits = number.unscaledValue().toString();
        String fraction = digits.substring(1) + "0".repeat(decimals + 1 - digits.length());
        return digits.charAt(0) + (fraction.isEmpty() ? "" : "." + fraction) + power('e', exponent(number));
    }

    private static String binary(double value) {
        int exponent = Math.max(Math.getExponent(value), Double.MIN_EXPONENT) - FRACTION_BITS;
        return (long) Math.scalb(value, -exponent) + (exponent < 0 ? "p" : "p+") + exponent;
    }

    private static String hexadecimal(double value, int precision) {
        int exponent = value == 0
                ? 0
                : value < Double.MIN_NORMAL ? Math.getExponent(value * 0x1p64) - 64 : Math.getExponent(value);
        int kept = precision < 0 ? FRACTION_DIGITS : Math.min(precision, FRACTION_DIGITS);
        long mantissa = (long) Math.rint(Math.scalb(value, 4 * kept - exponent));
        if (mantissa >> (4 * kept) > 1) {
            mantissa >>= 1;
            exponent++;
        }
        String digits = Quoting.hex(mantissa, kept + 1) + "0".repeat(Math.max(0, precision - kept));
        int end = digits.length();
        while (precision < 0 && end > 1 && digits.charAt(end - 1) == '0') {
            end--;
        }
        return "0x" + digits.charAt(0) + (end > 1 ? "." + digits.substring(1, end) : "") + power('p', exponent);
    }

    /** The flag {@code #} keeps the point, and for some verbs the zeros behind it. */
    private static String withPoint(String number, Verb verb) {
        int power = number.indexOf(verb.isOneOf("xX") ? 'p' : 'e');
        String digits = power < 0 ? number : number.substring(0, power);
        int wanted = !verb.isOneOf("gGx") ? 0 : verb.precision() < 0 ? USUAL_PRECISION : verb.precision();
        return digits
                + (digits.contains(".") ? "" : ".")
                + "0"
                        .repeat(Math.max(
                                0,
                                wanted
                                        - Math.max(
                                                1,
                                                digits.replace(".", "")
                                                        .replaceFirst("^0+", "")
                                                        .length())))
                + number.substring(digits.length());
    }

    private static String power(char letter, int exponent) {
        return letter + (exponent < 0 ? "-" : "+") + (Math.abs(exponent) < 10 ? "0" : "") + Math.abs(exponent);
    }

    private static int exponent(BigDecimal number) {
        return number.precision() - number.scale() - 1;
    }

    private static BigDecimal rounded(double value, int digits) {
        return new BigDecimal(value)
                .round(new MathContext(digits, RoundingMode.HALF_EVEN))
                .stripTrailingZeros();
    }

    private static BigDecimal shortest(double value) {
        for (int digits = 1; ; digits++) {
            BigDecimal candidate = rounded(value, digits);
            if (Double.parseDouble(candidate.toString()) == value) {
                return candidate;
            }
        }
    }
}

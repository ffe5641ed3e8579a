package dev.podbroker.appfile;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What kubectl makes of unquoted text. It follows YAML 1.1, in which {@code no} is false and {@code 0440} is octal. */
enum ScalarType {
    NULL,
    BOOLEAN,
    NUMBER,
    STRING;

    private static final Set<String> NULLS = Set.of("", "~", "null", "Null", "NULL");
    private static final Set<String> TRUTHS =
            Set.of("y", "Y", "yes", "Yes", "YES", "on", "On", "ON", "true", "True", "TRUE");
    private static final Set<String> FALSEHOODS =
            Set.of("n", "N", "no", "No", "NO", "off", "Off", "OFF", "false", "False", "FALSE");
    private static final Pattern WITH_RADIX =
            Pattern.compile("([-+]?)0(?:[xX]([0-9a-fA-F]{1,16})|[oO]?([0-7]{1,22})|[bB]([01]{1,64}))");
    private static final List<Integer> RADIXES = List.of(16, 8, 2);
    private static final Pattern DECIMAL =
            Pattern.compile("[-+]?(\\.\\d{1,300}|\\d{1,300}(\\.\\d{0,300})?)([eE][-+]?\\d{1,3})?");
    private static final Pattern NOT_FINITE = Pattern.compile("[-+]?\\.(inf|Inf|INF)|\\.(nan|NaN|NAN)");

    static ScalarType of(String text) {
        if (NULLS.contains(text)) {
            return NULL;
        }
        if (truth(text).isPresent()) {
            return BOOLEAN;
        }
        return number(text).isPresent() || NOT_FINITE.matches(text) ? NUMBER : STRING;
    }

    static Optional<Boolean> truth(String text) {
        return TRUTHS.contains(text) || FALSEHOODS.contains(text)
                ? Optional.of(TRUTHS.contains(text))
                : Optional.empty();
    }

    static Optional<BigDecimal> number(String text) {
        if (text.isEmpty() || "+-.0123456789".indexOf(text.charAt(0)) < 0) {
            return Optional.empty();
        }
        String digits = text.replace("_", "");
        Matcher parts = WITH_RADIX.matcher(digits);
        if (parts.matches()) {
            for (int i = 0; i < RADIXES.size(); i++) {
                if (parts.group(i + 2) != null) {
                    return Optional.of(
                            new BigDecimal(new BigInteger(parts.group(1) + parts.group(i + 2), RADIXES.get(i))));
                }
            }
        }
        return DECIMAL.matches(digits) ? Optional.of(new BigDecimal(digits)) : Optional.empty();
    }
}

package dev.podbroker.selkies.kustomize;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Base64;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;

/** Gives scalars the types that Go's YAML 1.1 reader gives them, which knows no base 60 and leaves dates as text. */
final class Scalars {
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
    private static final String TAG = "tag:yaml.org,2002:";
    private static final int LONGEST_NUMBER = 400;
    private static final Set<String> NULLS = Set.of("", "~", "null", "Null", "NULL");
    private static final Set<String> TRUE =
            Set.of("y", "Y", "yes", "Yes", "YES", "on", "On", "ON", "true", "True", "TRUE");
    private static final Set<String> FALSE =
            Set.of("n", "N", "no", "No", "NO", "off", "Off", "OFF", "false", "False", "FALSE");
    private static final Pattern INTEGER =
            Pattern.compile("([-+]?)(?:0[xX]([0-9a-fA-F]+)|0[bB]([01]+)|0[oO]?([0-7]+)|(0|[1-9][0-9]*))");
    private static final int[] RADIXES = {16, 2, 8, 10};
    private static final Pattern FLOAT = Pattern.compile("[-+]?(\\.[0-9]+|[0-9]+(\\.[0-9]*)?)([eE][-+]?[0-9]+)?");
    private static final Pattern NOT_FINITE = Pattern.compile("[-+]?\\.(inf|Inf|INF)|\\.(nan|NaN|NAN)");

    private Scalars() {}

    static JsonNode resolve(String text, boolean plain, @Nullable String tag, Position where) {
        if (tag == null) {
            return plain ? plain(text, where) : NODES.stringNode(text);
        }
        return switch (tag) {
            case TAG + "int", TAG + "float" -> tagged(text, JsonNode::isNumber, "a number", where);
            case TAG + "bool" -> tagged(text, JsonNode::isBoolean, "a boolean", where);
            case TAG + "null" -> tagged(text, JsonNode::isNull, "null", where);
            case TAG + "binary" -> binary(text, where);
            default -> NODES.stringNode(text);
        };
    }

    private static JsonNode tagged(String text, Predicate<JsonNode> fits, String what, Position where) {
        JsonNode value = plain(text, where);
        if (!fits.test(value)) {
            throw where.fault("a value is tagged as " + what + " but is not");
        }
        return value;
    }

    private static JsonNode binary(String text, Position where) {
        try {
            return NODES.stringNode(new String(Base64.getMimeDecoder().decode(text), UTF_8));
        } catch (IllegalArgumentException e) {
            throw where.fault("a value is tagged as binary but is not base64");
        }
    }

    private static JsonNode plain(String text, Position where) {
        if (NULLS.contains(text)) {
            return NODES.nullNode();
        }
        if (TRUE.contains(text) || FALSE.contains(text)) {
            return NODES.booleanNode(TRUE.contains(text));
        }
        if ("+-.0123456789".indexOf(text.charAt(0)) < 0 || text.length() > LONGEST_NUMBER) {
            return NODES.stringNode(text);
        }
        if (NOT_FINITE.matches(text)) {
            throw where.fault(text + " has no form in JSON");
        }
        return number(text.replace("_", "")).orElseGet(() -> NODES.stringNode(text));
    }

    private static Optional<JsonNode> number(String digits) {
        Matcher integer = INTEGER.matcher(digits);
        boolean isInteger = integer.matches();
        for (int i = 0; isInteger && i < RADIXES.length; i++) {
            String magnitude = integer.group(i + 2);
            if (magnitude != null) {
                BigInteger value = new BigInteger(integer.group(1) + magnitude, RADIXES[i]);
                if (value.bitLength() < Long.SIZE) {
                    return Optional.of(whole(value.longValue()));
                }
            }
        }
        double value = FLOAT.matches(digits) ? Double.parseDouble(digits) : Double.NaN;
        if (!Double.isFinite(value)) {
            return Optional.empty();
        }
        boolean isWhole = value == Math.rint(value) && Math.abs(value) < 0x1p63;
        return Optional.of(isWhole ? whole(BigDecimal.valueOf(value).longValue()) : NODES.numberNode(value));
    }

    /** Equal numbers must be equal nodes, or a patch's test would fail. */
    private static JsonNode whole(long value) {
        return value == (int) value ? NODES.numberNode((int) value) : NODES.numberNode(value);
    }
}

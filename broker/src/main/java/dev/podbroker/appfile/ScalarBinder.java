package dev.podbroker.appfile;

import com.google.re2j.Pattern;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads a single value as its author meant it, and warns where kubectl would read it otherwise. */
final class ScalarBinder {
    private static final Pattern QUANTITY =
            Pattern.compile("[-+]?(\\d+\\.?\\d*|\\.\\d+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?\\d{1,2})?");

    private final Remarks remarks;

    ScalarBinder(Remarks remarks) {
        this.remarks = remarks;
    }

    /** Null, with an error, if the value does not fit. */
    @Nullable
    Object bind(Value value, Place place) {
        Shape shape = place.shape();
        if (!(value instanceof Value.Scalar scalar) || scalar.isNull()) {
            return mismatch(value, place);
        }
        if (shape instanceof Shape.Text text) {
            return text(scalar, place, text);
        }
        if (shape instanceof Shape.Numeric numeric) {
            return number(scalar, place, numeric);
        }
        if (shape == Shape.Simple.BOOLEAN) {
            return truth(scalar, place);
        }
        if (shape == Shape.Simple.INT_OR_STRING || shape == Shape.Simple.QUANTITY) {
            return amount(scalar, place);
        }
        return mismatch(value, place);
    }

    private @Nullable Object text(Value.Scalar scalar, Place place, Shape.Text shape) {
        String text = scalar.text();
        if (!shape.choices().isEmpty() && !shape.choices().contains(text)) {
            return refuse(scalar, place, Guess.forChoice(scalar, shape.choices()));
        }
        if (text.codePointCount(0, text.length()) > shape.maxLength()) {
            return refuse(scalar, place, "is longer than " + shape.maxLength() + " characters");
        }
        if (scalar.type() != ScalarType.STRING) {
            String type = scalar.type().name().toLowerCase(Locale.ROOT);
            remarks.warning(
                    scalar.line(),
                    place.path(),
                    "kubectl needs this quoted, as \"" + text + "\", or it reads a " + type);
        }
        return text;
    }

    private @Nullable Object number(Value.Scalar scalar, Place place, Shape.Numeric shape) {
        BigDecimal number = ScalarType.number(scalar.text()).orElse(null);
        if (number == null || (shape.whole() && !isWhole(number))) {
            return mismatch(scalar, place);
        }
        if (number.compareTo(shape.min()) < 0) {
            return refuse(scalar, place, "must be at least " + plain(shape.min()) + ", not " + scalar.describe());
        }
        if (number.compareTo(shape.max()) > 0) {
            return refuse(scalar, place, "must be at most " + plain(shape.max()) + ", not " + scalar.describe());
        }
        warnIfQuoted(scalar, place, "number");
        if (shape.whole()) {
            return narrowest(number);
        }
        return number.doubleValue();
    }

    private @Nullable Object truth(Value.Scalar scalar, Place place) {
        Optional<Boolean> truth = ScalarType.truth(scalar.text());
        if (truth.isEmpty()) {
            return mismatch(scalar, place);
        }
        warnIfQuoted(scalar, place, "boolean");
        return truth.get();
    }

    private @Nullable Object amount(Value.Scalar scalar, Place place) {
        Optional<BigDecimal> whole = ScalarType.number(scalar.text())
                .filter(number -> scalar.type() == ScalarType.NUMBER && isWhole(number))
                .filter(number -> number.abs().compareTo(Shape.Numeric.INT64.max()) <= 0);
        if (whole.isPresent()) {
            return narrowest(whole.get());
        }
        if (place.shape() == Shape.Simple.QUANTITY) {
            // A pod takes a fraction, which a custom resource's integer-or-string does not.
            return QUANTITY.matches(scalar.text()) ? scalar.text() : mismatch(scalar, place);
        }
        return scalar.text().isBlank() ? mismatch(scalar, place) : text(scalar, place, Shape.Text.ANY);
    }

    private void warnIfQuoted(Value.Scalar scalar, Place place, String type) {
        if (scalar.type() == ScalarType.STRING) {
            String cost = place.inPatch() ? "Kubernetes wants a " + type + " here" : "kubectl refuses a quoted " + type;
            remarks.warning(scalar.line(), place.path(), cost + "; write " + scalar.text() + " without quotes");
        }
    }

    private @Nullable Object mismatch(Value value, Place place) {
        String found = value.isNull()
                        || (value instanceof Value.Scalar scalar
                                && scalar.text().isBlank())
                ? "an empty value"
                : value.describe();
        String hint = place.shape() instanceof Shape.Text && value instanceof Value.Fields
                ? "; quote text that holds a colon or starts with {"
                : "";
        return refuse(value, place, "must be " + place.shape().describe() + ", not " + found + hint);
    }

    private @Nullable Object refuse(Value value, Place place, String message) {
        remarks.unread(value.line(), place.path(), message);
        return null;
    }

    private static boolean isWhole(BigDecimal number) {
        return number.stripTrailingZeros().scale() <= 0;
    }

    /** The type that a JSON parser gives, so that a file's app equals the same app from a cluster. */
    private static Number narrowest(BigDecimal whole) {
        if (whole.longValue() == whole.intValue()) {
            return whole.intValue();
        }
        return whole.longValue();
    }

    private static String plain(BigDecimal bound) {
        return bound.stripTrailingZeros().toPlainString();
    }
}

package dev.podbroker.web;

import io.fabric8.kubernetes.api.model.Quantity;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A tier in people's words.
 *
 * @param specs such as "2 CPU", "4 GiB memory" and "1 GPU"
 * @param costPerHour null if the app states none
 */
record TierLabel(String name, List<String> specs, @Nullable Double costPerHour) {
    private static final BigDecimal MEBIBYTE = BigDecimal.valueOf(1 << 20);
    private static final BigDecimal GIBIBYTE = BigDecimal.valueOf(1 << 30);

    static TierLabel of(Offer.Size size) {
        // What is reserved is what the user can count on; a limit stands in where nothing is.
        Map<String, String> amounts = new TreeMap<>(size.resources().limits());
        amounts.putAll(size.resources().requests());
        List<String> specs = new ArrayList<>();
        amount(amounts.get("cpu")).ifPresent(cores -> specs.add(plain(cores, 3) + " CPU"));
        amount(amounts.get("memory")).ifPresent(bytes -> specs.add(bytes(bytes) + " memory"));
        amounts.forEach((resource, count) -> {
            if (resource.endsWith("/gpu")) {
                amount(count).filter(gpus -> gpus.signum() > 0).ifPresent(gpus -> specs.add(plain(gpus, 3) + " GPU"));
            }
        });
        return new TierLabel(size.name(), specs, size.costPerHour());
    }

    private static Optional<BigDecimal> amount(@Nullable String quantity) {
        try {
            return Optional.ofNullable(quantity).map(text -> new Quantity(text).getNumericalAmount());
        } catch (IllegalArgumentException | ArithmeticException unreadable) {
            return Optional.empty();
        }
    }

    private static String bytes(BigDecimal bytes) {
        return bytes.compareTo(GIBIBYTE) < 0
                ? plain(bytes.divide(MEBIBYTE), 0) + " MiB"
                : plain(bytes.divide(GIBIBYTE), 1) + " GiB";
    }

    private static String plain(BigDecimal number, int decimals) {
        return number.setScale(decimals, RoundingMode.HALF_UP)
                .stripTrailingZeros()
                .toPlainString();
    }
}

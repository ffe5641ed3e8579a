package dev.podbroker.web;

import dev.podbroker.settings.BrandSettings;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Amounts as pages show them. Its public methods are for the templates.
 *
 * @param currency as in {@link BrandSettings}
 */
record Money(@Nullable String currency) {

    public String of(Number amount) {
        return marked(String.format(Locale.ROOT, "%,.2f", amount.doubleValue()));
    }

    /** With more decimals than a sum has, since an hour may cost less than a cent. */
    public String price(Number costPerHour) {
        return marked(
                new DecimalFormat("#,##0.00##", DecimalFormatSymbols.getInstance(Locale.ROOT)).format(costPerHour));
    }

    public String perHour(Number costPerHour) {
        return costPerHour.doubleValue() == 0 ? "Free" : price(costPerHour) + " / hour";
    }

    /** A sign goes before the figure, and a word after it, on the same line. */
    String marked(String figure) {
        if (currency == null) {
            return figure;
        }
        return Character.isLetter(currency.codePointBefore(currency.length()))
                ? figure + "\u00a0" + currency
                : currency + figure;
    }
}

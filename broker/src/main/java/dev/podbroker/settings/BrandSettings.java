package dev.podbroker.settings;

import static dev.podbroker.settings.SettingsException.require;

import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * Whose pages these are.
 *
 * @param logo a file, or a base64 {@code data:} URL. Gateways read it when they start
 * @param color as {@code #rrggbb}
 * @param currency what prices are in, as a sign or a word
 */
public record BrandSettings(
        @DefaultValue("Pod Broker") String title,
        @Nullable String logo,
        @Nullable String color,
        @Nullable String currency) {
    private static final int LONGEST_TITLE = 60;
    private static final int LONGEST_CURRENCY = 12;

    public BrandSettings {
        require(
                !title.isBlank()
                        && title.length() <= LONGEST_TITLE
                        && title.chars().noneMatch(Character::isISOControl),
                "broker.brand.title must be one line of 1 to " + LONGEST_TITLE + " characters");
        require(
                logo == null || !(logo.isBlank() || logo.matches("(?is)[a-z]+://.*")),
                "broker.brand.logo must be a file or a data: URL, since pages load no logo from another host");
        require(
                color == null || color.matches("#[0-9a-fA-F]{6}"),
                "broker.brand.color must be like \"#0f766e\", with the quotes in YAML, not '" + color + "'");
        require(
                currency == null || currency.matches("[^\\s\\p{Cc}]{1," + LONGEST_CURRENCY + "}"),
                "broker.brand.currency must be a sign or one word of up to " + LONGEST_CURRENCY
                        + " characters, such as $ or CHF");
    }
}

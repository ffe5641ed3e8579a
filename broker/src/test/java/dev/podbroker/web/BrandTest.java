package dev.podbroker.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.podbroker.settings.BrandSettings;
import dev.podbroker.settings.SettingsException;
import dev.podbroker.testing.LocalBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BrandTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ' '  |                               |                | title must be one line
            Lab  | https://example.com/logo.png  |                | logo must be a file or a data: URL
            Lab  | javascript:alert(1)           |                | logo cannot be read
            Lab  | data:image/svg+xml,<svg/>     |                | logo must begin like data:image/png;base64,
            Lab  | data:image/png;base64,!       |                | logo is not base64
            Lab  | data:image/png;base64,AAAA    |                | logo is not a PNG
            Lab  |                               | teal           | color must be like
            Lab  |                               | ''             | color must be like
            Lab  |                               | '#000000; } a' | color must be like
            """)
    void aBadSettingIsNamed(String title, String logo, String color, String complaint) {
        assertThatThrownBy(() -> Logo.fileName(Logo.read(new BrandSettings(title, logo, color, null).logo())))
                .isInstanceOf(SettingsException.class)
                .hasMessageStartingWith("broker.brand." + complaint);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    | 1,234.50         | 0.0025 / hour
            $       | $1,234.50        | $0.0025 / hour
            R$      | R$1,234.50       | R$0.0025 / hour
            credits | 1,234.50\u00a0credits | 0.0025\u00a0credits / hour
            """)
    void aSignGoesBeforeAnAmountAndAWordAfterIt(String currency, String sum, String price) {
        Money money = new Money(currency);

        assertThat(money.of(1234.5)).isEqualTo(sum);
        assertThat(money.perHour(0.0025)).isEqualTo(price);
        assertThat(money.perHour(0)).isEqualTo("Free");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "US dollars", "thirteenchars"})
    void aBadCurrencyIsNamed(String currency) {
        assertThatThrownBy(() -> new BrandSettings("Lab", null, null, currency))
                .hasMessageStartingWith("broker.brand.currency must be");
    }

    @Test
    void aLogoThatIsTooLargeStopsTheStart() throws IOException {
        Path file = Files.write(folder.resolve("logo.png"), new byte[Logo.MOST_BYTES + 1]);

        assertThatThrownBy(() -> new LocalBroker(folder, "--broker.brand.logo=" + file))
                .isInstanceOf(SettingsException.class)
                .hasMessage("broker.brand.logo is larger than 256 KiB");
    }

    @Test
    void aLogoIsKnownByItsContent() {
        byte[] drawing = "<svg xmlns='http://www.w3.org/2000/svg'/>".getBytes(UTF_8);

        assertThat(Logo.read("data:image/png;base64,"
                        + Base64.getMimeEncoder(8, new byte[] {'\n'}).encodeToString(drawing)))
                .isEqualTo(drawing);
        assertThat(Logo.fileName(drawing)).isEqualTo("logo.svg");
        assertThat(Logo.fileName(new byte[] {-1, -40, -1, -32})).isEqualTo("logo.jpg");
    }

    @Test
    void everyColourLeavesTextReadableInBothThemes() {
        assertThat(Palette.contrast(0x767676, 0xffffff))
                .as("WCAG's lightest grey")
                .isBetween(4.54, 4.55);
        for (int colour = 0; colour <= 0xffffff; colour += 4099) {
            Palette palette = new Palette(colour);
            DoubleStream contrasts = DoubleStream.of(
                    Palette.contrast(palette.onAccent(), colour),
                    Palette.contrast(palette.onAccent(), palette.hover()),
                    Palette.contrast(palette.textOn(Palette.LIGHT_GROUND), Palette.LIGHT_GROUND),
                    Palette.contrast(palette.textOn(Palette.DARK_GROUND), Palette.DARK_GROUND));
            assertThat(contrasts.min().orElseThrow()).as("%06x", colour).isGreaterThanOrEqualTo(4.5);
        }
    }
}

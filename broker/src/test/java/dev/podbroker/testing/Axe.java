package dev.podbroker.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.ColorScheme;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.springframework.core.io.ClassPathResource;

/** Checks a page for faults of accessibility, with axe-core. */
public final class Axe {
    /** Only colours differ between the themes, so the second is spared the other rules. */
    private static final String FAULTS = """
            async coloursOnly => {
              const only = coloursOnly ? {runOnly: ['color-contrast', 'link-in-text-block']} : {};
              const {violations} = await axe.run({preload: false, resultTypes: ['violations'], ...only});
              return violations
                .filter(rule => ['serious', 'critical'].includes(rule.impact))
                .flatMap(rule => rule.nodes.map(node => `${rule.id} at ${node.html}: ${node.failureSummary}`));
            }""";

    private Axe() {}

    /** Fails on a serious or critical fault in the page as it stands, in either theme. It is left in the light one. */
    public static void check(Page page) {
        if (page.evaluate("typeof axe").equals("undefined")) {
            page.evaluate("() => {" + script() + "\n}");
        }
        for (ColorScheme theme : List.of(ColorScheme.DARK, ColorScheme.LIGHT)) {
            page.emulateMedia(new Page.EmulateMediaOptions().setColorScheme(theme));
            assertThat((List<?>) page.evaluate(FAULTS, theme == ColorScheme.DARK))
                    .as("Faults of %s in the %s theme", page.url(), theme)
                    .isEmpty();
        }
    }

    private static String script() {
        try {
            return new ClassPathResource("axe.min.js").getContentAsString(UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

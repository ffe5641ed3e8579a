package dev.podbroker.web;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import dev.podbroker.testing.Axe;
import dev.podbroker.testing.LocalBroker;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Path;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BrandIT {
    @Test
    void pagesTakeTheTitleLogoAndColourAndStayReadableInYellow(@TempDir Path folder) throws IOException {
        Path logo = folder.resolve("ours.png");
        ImageIO.write(new BufferedImage(56, 28, BufferedImage.TYPE_INT_RGB), "png", logo.toFile());
        try (LocalBroker broker = new LocalBroker(
                        folder,
                        "--broker.brand.title=<u>R&D</u> Lab",
                        "--broker.brand.logo=" + logo,
                        "--broker.brand.color=#ffdd00");
                Tab tab = new Tab(broker)) {
            broker.putApp("slow", SampleApps.STUCK);
            broker.putApp("studio", SampleApps.WITH_OPTIONS);
            tab.api.send("PUT", "/api/v1/sessions/slow", null);

            assertThat(Tab.link(tab.awaitCard("slow", "Starting"), "Open"))
                    .hasCSS("background-color", "rgb(255, 221, 0)");
            assertThat(tab.page).hasTitle("Apps · <u>R&D</u> Lab");
            assertThat(tab.page.locator(".brand")).hasText("<u>R&D</u> Lab");
            assertThat(tab.page.locator(".brand img")).hasJSProperty("naturalWidth", 56);
            Axe.check(tab.page);
            Showcase.photograph(tab.page, "launcher-brand");
        }
    }
}

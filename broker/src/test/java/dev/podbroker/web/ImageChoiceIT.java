package dev.podbroker.web;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.podbroker.web.Tab.button;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.microsoft.playwright.Locator;
import dev.podbroker.catalog.Catalog;
import dev.podbroker.catalog.Choices;
import dev.podbroker.catalog.ImageRules;
import dev.podbroker.testing.DockerRegistry;
import dev.podbroker.testing.LocalBroker;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A real registry's tags, in the options dialog and in both APIs. */
class ImageChoiceIT {
    private static final String CONFIG = "/broker/studio/config";

    @Test
    void aListedTagIsPickedAndAnyMayBeTypedWhileTheRegistryIsDown(@TempDir Path folder) throws IOException {
        try (LocalBroker broker =
                        new LocalBroker(folder, "--broker.images.list-tags=all", "--broker.images.refresh=1s");
                Tab tab = new Tab(broker)) {
            Locator dialog = tab.page.locator("dialog#options");
            try (DockerRegistry registry = new DockerRegistry(folder, "")) {
                registry.push("studio", "1.0", "1.9", "1.10");
                broker.putApp("studio", SampleApps.WITH_OPTIONS.replace("example.com", registry.host()));
                awaitComplete(broker, true);

                assertThat(tab.api.get("/api/v1/apps").body()).contains("\"tags\":[\"1.10\",\"1.9\",\"1.0\"]");
                assertThat(tab.api.get(CONFIG).body()).contains("\"tags\":[\"1.10\",\"1.9\",\"1.0\"]");
                assertThat(tab.api.send("POST", CONFIG, "{\"imageTag\": \"2\"}").status())
                        .isEqualTo(400);
                assertThat(tab.api
                                .send("PUT", "/api/v1/sessions/studio", "{\"imageTag\": \"2\"}")
                                .body())
                        .contains("The registry lists no tag 2.");

                button(tab.card("studio"), "Options").click();
                assertThat(dialog.locator("#image-tag option")).hasText(new String[] {"1.10", "1.9", "1.0 (default)"});
                assertThat(dialog.getByLabel("Image tag")).hasValue("1.0");
                dialog.getByLabel("Image tag").selectOption("1.10");
                button(dialog, "Launch").click();
                button(tab.awaitProgress("Starting"), "Cancel").click();
                assertThat(tab.api.session("studio").field("imageTag")).isEqualTo("1.10");
            }
            awaitComplete(broker, false);

            button(tab.awaitCard("studio", "Stopped"), "Options").click();
            assertThat(dialog.locator("input[list=image-tags]")).hasValue("1.10");
            assertThat(dialog.locator("#image-tags option")).hasCount(3);
            assertThat(tab.api.send("POST", CONFIG, "{\"imageTag\": \"2\"}").status())
                    .isEqualTo(200);
            tab.page.keyboard().press("Escape");

            try (DockerRegistry registry = new DockerRegistry(folder, "")) {
                registry.push("studio", "1.0");
                broker.putApp("studio", SampleApps.WITH_OPTIONS.replace("example.com", registry.host()));
                awaitComplete(broker, true);

                assertThat(tab.api.send("PUT", "/api/v1/sessions/studio", null).body())
                        .as("a saved tag that has gone is neither replaced nor forgotten")
                        .contains("ImageGone", "the tag 2");
                assertThat(tab.api.session("studio").field("imageTag")).isEqualTo("2");
                tab.page.setViewportSize(800, 480);
                button(tab.card("studio"), "Options").click();
                assertThat(dialog.getByText("no longer lists the tag")).isInViewport();
                assertThat(dialog.getByLabel("Image tag")).isInViewport();
                button(dialog, "Launch").click();
                tab.awaitProgress("Starting");
                assertThat(tab.api.session("studio").field("imageTag")).isEqualTo("1.0");
            }
        }
    }

    private static void awaitComplete(LocalBroker broker, boolean complete) {
        Catalog catalog = broker.bean(Catalog.class);
        await().atMost(Duration.ofMinutes(1))
                .until(() -> ImageRules.knowsAllTags(catalog.find("studio").orElseThrow(), Choices.NONE) == complete);
    }
}

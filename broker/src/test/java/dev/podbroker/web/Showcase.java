package dev.podbroker.web;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.ColorScheme;
import com.microsoft.playwright.options.ScreenshotAnimations;
import dev.podbroker.store.Json;
import dev.podbroker.testing.Axe;
import dev.podbroker.testing.HomeApp;
import dev.podbroker.testing.LocalBroker;
import dev.podbroker.testing.Prerequisites;
import dev.podbroker.testing.Samples;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The built-in apps as the launcher shows them, and the checks and pictures that every page gets. */
final class Showcase {
    private static final boolean PHOTOGRAPHED = System.getProperty("screenshots") != null;
    private static final List<String> APPS =
            List.of("code-server", "desktop", "jupyterlab", "sketchpad", "terminal", "webrtc-desktop");
    private static final List<String> LOOKS =
            List.of("displayName", "description", "icon", "metadata", "defaultRepo", "defaultTag", "userParams");
    private static final String TIERS = """
            nodeTiers:
              - {name: small, costPerHour: 0.05, resources: {requests: {cpu: 1, memory: 2Gi}}}
              - {name: large, costPerHour: 0.4, resources: {requests: {cpu: 8, memory: 32Gi}}}
              - {name: gpu, costPerHour: 0.9, resources: {limits: {cpu: 4, memory: 16Gi, nvidia.com/gpu: 1}}}
            """;

    private Showcase() {}

    /** Each has its own looks and options, but sample tiers, and a small program in place of its own. */
    static void offer(LocalBroker broker, String user) throws IOException {
        for (String app : APPS) {
            broker.putApp(app, Json.text(specOf(app, user)));
        }
    }

    private static Map<Object, Object> specOf(String app, String user) throws IOException {
        Path file = Prerequisites.checkout().resolve("apps/" + app + "/app.yaml");
        Map<Object, Object> spec =
                new HashMap<>((Map<?, ?>) Samples.yaml(Files.readString(file)).get("spec"));
        spec.keySet().retainAll(LOOKS);
        spec.putAll(Samples.yaml(HomeApp.spec() + TIERS));
        spec.put("authorizedUsers", List.of(user));
        spec.put("defaultTier", app.equals("webrtc-desktop") ? "gpu" : "small");
        return spec;
    }

    /** A picture should show the true time-out, but under that a session has a minute's grace, which a test is spared. */
    static void putToSleep(LocalBroker broker, Tab tab, String user, String app) throws IOException {
        String id = tab.api.launch(app).field("id");
        if (PHOTOGRAPHED) {
            UpkeepIT.backdateStart(broker, id, Duration.ofHours(2));
        } else {
            Map<Object, Object> spec = specOf(app, user);
            spec.put("idle", Map.of("timeout", "1s"));
            broker.putApp(app, Json.text(spec));
        }
    }

    /** Axe finds no fault, and nothing sticks out of a phone's screen. */
    static void inspect(Page page, String name) {
        Axe.check(page);
        Showcase.photograph(page, name);
        var size = page.viewportSize();
        page.setViewportSize(360, 780);
        assertThat(page.evaluate("""
                        [document.documentElement, ...document.querySelectorAll('dialog[open], dialog[open] .fields')]
                          .filter(box => box.scrollWidth > box.clientWidth).length"""))
                .as("boxes of %s that scroll sideways on a phone", name)
                .isEqualTo(0);
        Showcase.photograph(page, name + "-phone");
        page.setViewportSize(size.width, size.height);
    }

    /** With {@code -Dscreenshots}, leaves a picture of each theme in broker/target/screenshots. */
    static void photograph(Page page, String name) {
        if (!PHOTOGRAPHED) {
            return;
        }
        for (ColorScheme theme : List.of(ColorScheme.DARK, ColorScheme.LIGHT)) {
            page.emulateMedia(new Page.EmulateMediaOptions().setColorScheme(theme));
            String file = name + "-" + theme.name().toLowerCase(Locale.ROOT) + ".png";
            page.screenshot(new Page.ScreenshotOptions()
                    .setAnimations(ScreenshotAnimations.DISABLED)
                    .setPath(Prerequisites.checkout().resolve("broker/target/screenshots/" + file)));
        }
    }
}

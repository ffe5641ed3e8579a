package dev.podbroker.web;

import static dev.podbroker.web.Tab.button;
import static dev.podbroker.web.Tab.link;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.APIResponse;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.BoundingBox;
import com.microsoft.playwright.options.RequestOptions;
import com.microsoft.playwright.options.WaitUntilState;
import dev.podbroker.testing.LocalBroker;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A newcomer's first minutes, with the real sketchpad. */
class SketchpadJourneyIT {
    private static final String CENTRE_IS_BLUE = """
            () => document.querySelector('canvas').getContext('2d').getImageData(800, 500, 1, 1).data.join() === '59,130,246,255'
            """;

    @ParameterizedTest
    @ValueSource(strings = {"host", "path"})
    void aPictureOutlivesItsSession(String routing, @TempDir Path folder) throws IOException {
        try (LocalBroker broker = new LocalBroker(folder, "--broker.routing=" + routing);
                Tab tab = new Tab(broker)) {
            SampleApps.addSketchpad(broker);
            Page page = tab.page;
            String launcher = page.url();

            button(tab.card("sketchpad"), "Launch").click();
            page.getByText("Connected").waitFor();
            BoundingBox canvas = page.locator("canvas").boundingBox();
            page.mouse().move(canvas.x + canvas.width / 4, canvas.y + canvas.height / 2);
            page.mouse().down();
            page.mouse().move(canvas.x + canvas.width * 3 / 4, canvas.y + canvas.height / 2);
            page.mouse().up();
            page.waitForFunction(CENTRE_IS_BLUE);

            page.goBack();
            assertThat(page.url()).isEqualTo(launcher);
            button(tab.awaitCard("sketchpad", "Running"), "Stop").click();
            button(tab.awaitCard("sketchpad", "Stopped"), "Launch").click();
            page.getByText("Connected").waitFor();
            page.waitForFunction(CENTRE_IS_BLUE);

            page.navigate(launcher);
            link(tab.awaitCard("sketchpad", "Running"), "Open").click();
            page.getByText("Connected").waitFor();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"host", "path"})
    void aLinkIntoAStoppedAppStartsItAndEndsAtThatLink(String routing, @TempDir Path folder) throws IOException {
        try (LocalBroker broker = new LocalBroker(folder, "--broker.routing=" + routing);
                Tab tab = new Tab(broker)) {
            SampleApps.addSketchpad(broker);

            tab.page.navigate(tab.page.url() + "sketchpad/?from=link#part");

            tab.page.getByText("Connected").waitFor();
            assertThat(tab.page.url()).endsWith("/?from=link#part");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"host", "path"})
    void aLinkFromAnotherSiteWaitsForAClick(String routing, @TempDir Path folder) throws IOException {
        try (LocalBroker broker = new LocalBroker(folder, "--broker.routing=" + routing);
                Tab tab = new Tab(broker)) {
            SampleApps.addSketchpad(broker);
            String link = tab.page.url() + "sketchpad/";

            tab.page.navigate("data:text/html,<a href='" + link + "'>Draw</a>");
            tab.page.getByText("Draw").click();
            button(tab.awaitProgress("Stopped"), "Start").click();

            tab.page.getByText("Connected").waitFor();
        }
    }

    @Test
    void stopsReloadingIfTheAppsAddressKeepsSayingNotRunning(@TempDir Path folder) throws IOException {
        try (LocalBroker broker = new LocalBroker(folder, "--broker.routing=path");
                Tab tab = new Tab(broker)) {
            SampleApps.addSketchpad(broker);
            String app = tab.page.url() + "sketchpad/";
            // What a replica whose cache is stuck would go on answering.
            APIResponse stale =
                    tab.page.request().get(app, RequestOptions.create().setHeader("Accept", "text/html"));
            AtomicInteger loads = new AtomicInteger();
            tab.page.route(app, route -> {
                loads.incrementAndGet();
                route.fulfill(new com.microsoft.playwright.Route.FulfillOptions().setResponse(stale));
            });
            tab.api.send("PUT", "/api/v1/sessions/sketchpad?wait=90s", null);

            tab.page.navigate(app, new Page.NavigateOptions().setWaitUntil(WaitUntilState.COMMIT));
            Locator open = button(tab.page.locator("#progress"), "Open");
            open.waitFor();
            assertThat(loads).hasValue(6);

            tab.page.unrouteAll();
            open.click();
            tab.page.getByText("Connected").waitFor();
        }
    }
}

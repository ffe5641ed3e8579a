package dev.podbroker.web;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.podbroker.web.Tab.button;
import static dev.podbroker.web.Tab.link;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import dev.podbroker.server.BrokerServer;
import dev.podbroker.session.SessionIndex;
import dev.podbroker.settings.BrokerSettings;
import dev.podbroker.testing.LocalBroker;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.context.ConfigurableApplicationContext;

class LauncherIT {
    private static final String SET_HIDDEN = """
            hidden => {
              Object.defineProperty(document, 'hidden', {value: hidden, configurable: true});
              document.dispatchEvent(new Event('visibilitychange'));
            }""";

    private LocalBroker broker;
    private Tab tab;
    private Page page;

    @BeforeEach
    void open(@TempDir Path folder) throws IOException {
        broker = new LocalBroker(folder);
        tab = new Tab(broker);
        page = tab.page;
    }

    @AfterEach
    void close() {
        try {
            if (tab != null) {
                tab.close();
            }
        } finally {
            broker.close();
        }
    }

    @Test
    void cardsComeChangeAndGoWithNoReload() throws IOException {
        assertThat(page.getByText("No apps yet")).isVisible();
        page.evaluate("window.sameDocument = true");

        broker.putApp("beta", SampleApps.STUCK);
        broker.putApp("alpha", SampleApps.STUCK);
        assertThat(page.locator("[data-app] h2")).hasText(new String[] {"alpha", "beta"});
        assertThat(page.getByText("No apps yet")).isHidden();

        broker.putApp("alpha", SampleApps.STUCK + "displayName: Omega");
        assertThat(page.locator("[data-app] h2")).hasText(new String[] {"beta", "Omega"});

        broker.putApp("beta", SampleApps.INVALID);
        assertThat(tab.card("beta")).hasCount(0);
        assertThat(page.getByText("1 app is hidden by a fault.")).isVisible();
        assertThat(page.evaluate("window.sameDocument")).isEqualTo(true);

        page.getByText("See why").click();
        assertThat(page.locator("#apps")).containsText("spec.defaultTier");
    }

    @Test
    void aChangeKeepsTheFocusAndAnOpenDialog() throws IOException {
        broker.putApp("studio", SampleApps.WITH_OPTIONS);
        Locator options = button(tab.card("studio"), "Options");
        options.focus();

        broker.putApp("studio", SampleApps.WITH_OPTIONS.replace("Has every", "Still has every"));
        assertThat(tab.card("studio")).containsText("Still has");
        assertThat(options).isFocused();

        page.keyboard().press("Enter");
        page.getByLabel("Scale").fill("half typed");
        broker.putApp("studio", SampleApps.WITH_OPTIONS.replace("Has every", "Again has every"));
        assertThat(tab.card("studio")).containsText("Again has");
        assertThat(page.getByLabel("Scale")).hasValue("half typed");
        assertThat(page.getByLabel("Scale")).isFocused();

        page.keyboard().press("Escape");
        assertThat(options).isFocused();
    }

    @Test
    void optionsShowAnErrorBesideItsFieldAndAreRemembered() throws IOException {
        broker.putApp("studio", SampleApps.WITH_OPTIONS.replace("default: \"1\"", "default: \"1\", regexp: '[1-4]'"));
        Locator dialog = page.locator("#options");

        button(tab.card("studio"), "Options").click();
        dialog.getByLabel("large").check();
        dialog.getByLabel("Sound").check();
        dialog.getByLabel("Image tag").fill("1.10");
        dialog.getByLabel("Theme").selectOption("light");
        dialog.getByLabel("Scale").fill("9");
        button(dialog, "Launch").click();
        assertThat(dialog.getByLabel("Scale")).hasAccessibleDescription("Scale must match [1-4].");
        assertThat(dialog.getByLabel("Scale")).isFocused();

        dialog.getByLabel("Scale").fill("2");
        button(dialog, "Launch").click();
        button(tab.awaitProgress("Starting"), "Cancel").click();

        assertThat(tab.awaitCard("studio", "Stopped")).containsText("32 GiB memory");
        button(tab.card("studio"), "Options").click();
        assertThat(dialog.getByLabel("large")).isChecked();
        assertThat(dialog.getByLabel("Sound")).isChecked();
        assertThat(dialog.getByLabel("Theme")).hasValue("light");
        assertThat(dialog.getByLabel("Image tag")).hasValue("1.10");

        dialog.getByLabel("Image tag").clear();
        button(dialog, "Launch").click();
        tab.awaitProgress("Starting");
        assertThat(tab.api.get("/api/v1/sessions/studio").field("imageTag")).isEqualTo("1.0");
    }

    @Test
    void aCrashShowsItsCauseAndLogAndCanBeRetried() throws IOException {
        broker.putApp("fragile", SampleApps.CRASHING);

        button(tab.card("fragile"), "Launch").click();
        Locator progress = tab.awaitProgress("Failed");
        assertThat(progress).containsText("exit code 3");
        assertThat(progress.locator("pre")).containsText("<b>no licence</b> found");

        link(progress, "All apps").click();
        assertThat(tab.awaitCard("fragile", "Failed").locator("pre")).containsText("<b>no licence</b> found");
        button(tab.card("fragile"), "Retry").click();
        tab.awaitProgress("Failed");

        broker.putApp("fragile", SampleApps.STUCK);
        button(progress, "Retry").click();
        await().atMost(Duration.ofMinutes(1))
                .until(() ->
                        tab.api.get("/api/v1/sessions/fragile").field("phase").equals("Starting"));
        assertThat(tab.awaitProgress("Starting").locator("pre")).isHidden();
    }

    @Test
    void anAppThatIsNotInstalledSaysSoAndCannotBeLaunched() throws IOException {
        broker.putApp("absent", SampleApps.NOT_INSTALLED);

        assertThat(tab.card("absent")).containsText("no-such-program");
        assertThat(button(tab.card("absent"), "Launch")).isDisabled();
    }

    @Test
    void aSessionOfAWithdrawnAppKeepsItsCardUntilItIsStopped() throws IOException {
        broker.putApp("old", SampleApps.STUCK);
        tab.api.send("PUT", "/api/v1/sessions/old?name=thesis", null);
        await().atMost(Duration.ofMinutes(1))
                .until(() -> broker.bean(SessionIndex.class).all().get(0).observed());

        broker.putApp("old", SampleApps.STUCK + "disabled: true");
        assertThat(tab.card("old")).containsText("no longer offered");
        assertThat(button(tab.card("old"), "Launch")).hasCount(0);
        button(tab.card("old").locator("[data-name=thesis]"), "Stop").click();

        assertThat(tab.card("old")).hasCount(0);
    }

    @Test
    void markupStaysText() throws IOException {
        String markup = "<u hx-get=x>\"a\"</u> [[${1+1}]] __${2}__ &amp;";
        broker.putApp("odd", SampleApps.STUCK + """
                displayName: 'MARKUP'
                description: "first\\r\\n\\r\\ndata: <u>second</u>"
                nodeTiers: [{name: one}, {name: two}]
                userParams: [{name: note, displayName: 'MARKUP', type: string, default: 'MARKUP'}]
                """.replace("MARKUP", markup));
        assertThat(tab.card("odd")).containsText("first data: <u>second</u>");
        assertThat(page.locator("u")).hasCount(0);
        tab.api.send("PUT", "/api/v1/sessions/odd?name=" + URLEncoder.encode(markup, UTF_8), null);

        assertThat(tab.card("odd").locator("h2")).hasText(markup);
        assertThat(tab.card("odd").locator("h3")).hasText(markup);
        button(tab.card("odd"), "Options").click();
        assertThat(page.locator("#options input[type=text]")).hasValue(markup);
        assertThat(page.locator("#options input[type=text]")).hasAccessibleName(markup);
        assertThat(page.locator("u")).hasCount(0);

        button(page.locator("#options"), "Cancel").click();
        link(tab.card("odd"), "Open").click();
        assertThat(tab.awaitProgress("Starting").locator("h1")).hasText(markup);
        assertThat(page.locator("u")).hasCount(0);
    }

    @Test
    void anIconThatDoesNotLoadGivesWayToTheInitial() throws IOException {
        broker.putApp("plain", SampleApps.STUCK + "icon: 'data:image/png;base64,AAAA'");

        assertThat(tab.card("plain").locator(".icon span")).isVisible();
        assertThat(tab.card("plain").locator(".icon span")).hasText("P");
    }

    @Test
    void aHiddenTabLetsGoOfItsStreamAndCatchesUp() throws IOException {
        broker.putApp("first", SampleApps.STUCK);
        assertThat(tab.card("first")).isVisible();
        List<String> ended = new ArrayList<>();
        page.onRequestFailed(request -> ended.add(request.url()));

        page.evaluate(SET_HIDDEN, true);
        page.waitForCondition(() -> ended.stream().anyMatch(url -> url.endsWith("/_broker/board")));
        broker.putApp("second", SampleApps.STUCK);
        assertThat(tab.card("second")).hasCount(0);

        page.evaluate(SET_HIDDEN, false);
        assertThat(tab.card("second")).isVisible();
    }

    @Test
    void carriesOnAfterTheBrokerRestarts() throws IOException {
        broker.close();
        assertThat(page.getByText("Reconnecting")).isVisible();

        SampleApps.copySketchpad(broker.apps());
        List<String> asBefore = List.of(
                "--broker.port=" + broker.port(), "--broker.apps=" + broker.apps(), "--broker.data=" + broker.data());
        try (ConfigurableApplicationContext again = BrokerServer.start(BrokerSettings.Mode.LOCAL, asBefore)) {
            assertThat(tab.card("sketchpad")).isVisible();
            assertThat(page.getByText("Reconnecting")).isHidden();
        }
    }
}

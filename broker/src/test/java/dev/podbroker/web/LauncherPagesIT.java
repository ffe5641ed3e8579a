package dev.podbroker.web;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.podbroker.web.Showcase.inspect;
import static dev.podbroker.web.Tab.button;
import static dev.podbroker.web.Tab.link;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Route;
import com.sun.net.httpserver.HttpServer;
import dev.podbroker.store.Json;
import dev.podbroker.testing.Axe;
import dev.podbroker.testing.HomeApp;
import dev.podbroker.testing.LocalBroker;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each page that a user meets, on its main path and under axe. Every test has a user and apps of its own. */
class LauncherPagesIT {
    private static LocalBroker broker;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        broker = new LocalBroker(
                folder, "--broker.auth=header", "--broker.limits.per-user=2", "--broker.brand.currency=$");
    }

    @AfterAll
    static void stop() {
        broker.close();
    }

    /** Its screenshots are those of the docs. */
    @Test
    void sessionsComeFirstAndTheCatalogCanBeSearched() throws IOException {
        try (Tab tab = new Tab(broker, "ada@example.com")) {
            Page page = tab.page;
            page.setViewportSize(1180, 790);
            Showcase.offer(broker, "ada@example.com");
            Showcase.putToSleep(broker, tab, "ada@example.com", "code-server");
            tab.awaitCard("code-server", "Sleeping");
            tab.api.launch("jupyterlab");
            tab.awaitCard("jupyterlab", "Running");

            assertThat(page.locator("#mine h2")).hasText(new String[] {"JupyterLab", "code-server"});
            assertThat(page.locator("#cards h2"))
                    .hasText(new String[] {"GPU desktop", "Linux desktop", "Sketchpad", "Terminal"});
            inspect(page, "launcher");

            button(tab.card("webrtc-desktop"), "Options").click();
            assertThat(page.locator("#options .choice").last()).containsText("1 GPU");
            assertThat(page.locator("#options .choice").last()).containsText("$0.90 / hour");
            inspect(page, "launcher-options");
            page.keyboard().press("Escape");

            Locator shown = page.locator("[data-app]:visible h2");
            button(page.locator("#categories"), "Development").click();
            assertThat(shown).hasText(new String[] {"code-server", "Terminal"});
            page.getByLabel("Search apps").fill("SHELL básh");
            assertThat(shown).hasText(new String[] {"Terminal"});
            assertThat(page.getByText("Your sessions")).isHidden();

            offer("ada", "fish", SampleApps.STUCK + "description: No bash shell\nmetadata: {category: Development}");
            assertThat(shown).hasText(new String[] {"fish", "Terminal"});
            page.getByLabel("Search apps").fill("nothing of the kind");
            Showcase.photograph(page, "launcher-no-match");
            button(page.locator("#no-match"), "Show all apps").click();
            assertThat(shown).hasCount(7);

            Locator graphics = button(page.locator("#categories"), "Graphics");
            graphics.focus();
            offer("ada", "fish", SampleApps.STUCK + "metadata: {category: Aquaria}");
            assertThat(page.locator("#categories")).containsText("Aquaria");
            assertThat(graphics).isFocused();

            button(tab.card("code-server"), "Stop").click();
            assertThat(page.locator("#cards [data-app=code-server]")).isFocused();
        }
    }

    @Test
    void aSessionIsLaunchedRestartedReadAndStoppedByKeyboardAlone() throws IOException {
        offer("kay", "notes", HomeApp.spec().replace("exec ", "echo \\\"theme $BROKER_PARAM_theme\\\"; exec ") + """
                userParams:
                  - {name: theme, displayName: Theme, default: dark, regexp: "dark|light"}
                  - {name: scale, displayName: Scale, default: "1", regexp: "[1-4]"}
                """);
        try (Tab tab = new Tab(broker, "kay@example.com")) {
            Page page = tab.page;
            Locator card = tab.card("notes");
            page.keyboard().press("/");
            page.keyboard().type("note\n");
            assertThat(button(card, "Launch")).isFocused();
            page.keyboard().press("Enter");
            assertThat(page.locator("body")).hasText("The app is open.");
            Path secret =
                    HomeApp.home(broker, tab.api.session("notes").field("id")).resolve("secret");
            String first = Files.readString(secret);

            page.navigate(broker.url());
            press(button(card, "Restart"));
            Axe.check(page);
            Showcase.photograph(page, "launcher-restart");
            press(button(page.locator("#restart"), "Restart"));
            assertThat(page.locator("body")).hasText("The app is open.");
            assertThat(Files.readString(secret))
                    .as("the secret of a new process")
                    .isNotEqualTo(first);

            page.navigate(broker.url());
            press(button(card, "Options"));
            assertThat(page.getByLabel("Theme")).isFocused();
            page.keyboard().type("l");
            page.keyboard().press("Tab");
            page.keyboard().type("9\n");
            assertThat(page.getByLabel("Scale")).hasAccessibleDescription("Scale must match [1-4].");
            Axe.check(page);
            page.keyboard().press("ControlOrMeta+a");
            page.keyboard().type("2\n");
            assertThat(page.locator("body")).hasText("The app is open.");

            page.navigate(broker.url());
            press(button(card, "Logs"));
            assertThat(page.locator("#logs")).containsText("theme light");
            page.keyboard().press("Escape");
            assertThat(button(card, "Logs")).isFocused();
            press(button(card, "Stop"));
            tab.awaitCard("notes", "Stopped");
            press(button(card, "Delete files"));
            Axe.check(page);
            tabTo(page.getByLabel("I understand"));
            page.keyboard().press("Space");
            press(button(page.locator("#delete"), "Delete"));
            assertThat(page.locator("#delete")).isHidden();
            assertThat(button(card, "Delete files")).hasCount(0);
            assertThat(card).isFocused();
            assertThat(secret).doesNotExist();
        }
    }

    @Test
    void theTimelineFollowsAStartWithTheUsualTimeAndCanBeCancelled() throws IOException {
        offer("tim", "lab", HomeApp.spec() + "displayName: Lab");
        try (Tab tab = new Tab(broker, "tim@example.com")) {
            Page page = tab.page;
            tab.api.launch("lab");
            tab.api.stop("lab");
            offer("tim", "lab", SampleApps.STUCK + "displayName: Lab\nmaxSessions: 0");
            Locator current = page.locator("#timeline [aria-current=step]");

            button(tab.awaitCard("lab", "Stopped"), "Launch").click();
            assertThat(current).containsText("Queued");
            assertThat(page.locator("#usual")).containsText("Usually starts in about");
            inspect(page, "launcher-queued");
            offer("tim", "lab", SampleApps.STUCK + "displayName: Lab");
            assertThat(current).containsText("Starting the app");
            assertThat(page.locator("#timeline [data-state=done]")).hasCount(3);
            assertThat(page.locator("#elapsed")).containsText("s so far");
            inspect(page, "launcher-progress");

            // Local mode has no nodes or images, so the stream says here what a cluster's would.
            Map.of("NoNodeFits", "Finding a machine", "PullingImage", "Pulling the image")
                    .forEach((reason, step) -> {
                        String event = "data: " + Json.text(Map.of("phase", "Starting", "reason", reason)) + "\n\n";
                        page.unrouteAll();
                        page.route(
                                "**/events",
                                route -> route.fulfill(new Route.FulfillOptions()
                                        .setContentType("text/event-stream")
                                        .setBody(event)));
                        page.reload();
                        assertThat(current).containsText(step);
                        Showcase.photograph(page, "launcher-" + reason);
                    });

            button(page.locator("#progress"), "Cancel").click();
            tab.awaitCard("lab", "Stopped");
        }
    }

    @Test
    void aFailureAndARefusalSayWhyAndMarkupStaysText() throws IOException {
        offer("<u>eve</u>", "fragile", SampleApps.CRASHING + "metadata: {category: <u>Odd</u>}");
        offer("<u>eve</u>", "slow", SampleApps.STUCK + "displayName: <u>Slow</u>");
        try (Tab tab = new Tab(broker, "<u>eve</u>@example.com")) {
            Page page = tab.page;
            assertThat(page.locator("header")).containsText("<u>eve</u>@example.com");
            assertThat(button(page.locator("#categories"), "<u>Odd</u>")).isVisible();

            button(tab.card("fragile"), "Launch").click();
            Locator progress = tab.awaitProgress("Failed");
            assertThat(progress.locator("[data-state=failed]")).containsText("Starting the app");
            assertThat(button(progress, "Retry")).isFocused();
            inspect(page, "launcher-failed");
            button(progress, "Logs").click();
            assertThat(page.locator("#logs")).containsText("<b>no licence</b> found");
            inspect(page, "launcher-logs");
            assertThat(page.locator("u, b")).hasCount(0);

            // The session's own host serves no log, so its page leads to the launcher's.
            page.navigate(tab.api.session("fragile").field("url"));
            link(tab.awaitProgress("Failed"), "Logs").click();
            assertThat(page.locator("#logs")).containsText("<b>no licence</b> found");

            tab.api.send("PUT", "/api/v1/sessions/slow?name=one", null);
            tab.api.send("PUT", "/api/v1/sessions/slow?name=two", null);
            page.navigate(broker.url());
            inspect(page, "launcher-busy");
            button(tab.card("slow"), "Launch").click();
            assertThat(page.locator("#refusal")).hasAccessibleName("<u>Slow</u> was not started");
            assertThat(page.locator("#refusal")).containsText("first stop another: slow (one), slow (two).");
            inspect(page, "launcher-refusal");
            assertThat(page.locator("u, b")).hasCount(0);
        }
    }

    @Test
    void aGuestWithNoAppsSeesAShareComeAndGoAndTheOtherPagesRead() throws IOException {
        offer("olga", "diary", HomeApp.spec());
        try (Tab guest = new Tab(broker, "gus@example.com");
                Tab owner = new Tab(broker, "olga@example.com")) {
            assertThat(guest.page.getByText("No apps yet")).isVisible();
            inspect(guest.page, "launcher-empty");

            owner.api.launch("diary");
            link(owner.card("diary"), "Share").click();
            owner.page.waitForURL("**/share/diary");
            owner.page.getByLabel("Address or name").fill("gus@example.com");
            button(owner.page.locator("main"), "Share").click();
            assertThat(guest.page.locator("#invitations")).containsText("olga@example.com");
            Axe.check(guest.page);
            inspect(owner.page, "launcher-share");

            Locator revoke =
                    button(owner.page.locator("#shares tr", new Page.LocatorOptions().setHasText("gus@")), "Revoke");
            revoke.focus();
            owner.api.send(
                    "POST", Links.of("diary", null).share().api(), "{\"group\": \"artists\", \"lifetime\": \"1h\"}");
            assertThat(owner.page.locator("#shares")).containsText("artists");
            assertThat(revoke).isFocused();
            owner.page.keyboard().press("Enter");
            assertThat(guest.page.locator("#invitations")).isHidden();

            Page page = guest.page;
            page.navigate(broker.url() + "/_broker/account");
            inspect(page, "launcher-account");
            page.navigate(broker.url() + "/_broker/launch/diary");
            assertThat(page.locator("h1")).hasText("You do not have access");
            inspect(page, "launcher-error");
            link(page.locator("main"), "All apps").click();
            page.getByLabel("Sign out").click();
            assertThat(page.locator("h1")).hasText("You are signed out");
            inspect(page, "launcher-signed-out");
        }
    }

    @Test
    void anIconIsAllThatLoadsFromAnotherHost() throws IOException {
        List<String> asked = new CopyOnWriteArrayList<>();
        HttpServer other = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        other.createContext("/", exchange -> {
            try (exchange) {
                asked.add(exchange.getRequestURI() + " "
                        + exchange.getRequestHeaders().get("Referer"));
                exchange.getResponseHeaders().set("Content-Type", "image/svg+xml");
                exchange.sendResponseHeaders(200, 0);
                exchange.getResponseBody().write("<svg xmlns='http://www.w3.org/2000/svg'/>".getBytes(UTF_8));
            }
        });
        other.start();
        String origin = "http://127.0.0.1:" + other.getAddress().getPort();
        try (Tab tab = new Tab(broker, "ian@example.com")) {
            offer("ian", "scripted", SampleApps.STUCK + "icon: 'javascript:alert(1)'");
            offer("ian", "linked", SampleApps.STUCK + "launchURL: 'javascript:alert(1)'");
            offer("ian", "pictured", SampleApps.STUCK + "icon: " + origin + "/icon.svg");
            assertThat(tab.card("pictured").locator("img")).hasJSProperty("complete", true);
            assertThat(tab.page.locator("[data-app] h2")).hasText(new String[] {"pictured"});

            // A page of its own, since a Tab takes every breach of the policy for a fault.
            Page page = tab.page.context().newPage();
            List<String> requests = new CopyOnWriteArrayList<>();
            page.onRequest(request -> requests.add(request.url()));
            page.navigate(broker.url());
            assertThat(requests)
                    .filteredOn(url -> !url.startsWith(broker.url()))
                    .containsOnly(origin + "/icon.svg");
            page.evaluate("""
                    url => new Promise(resolve => {
                      let refusals = 0;
                      addEventListener('securitypolicyviolation', () => ++refusals === 5 && resolve());
                      const add = (tag, fields) => document.body.append(Object.assign(document.createElement(tag), fields));
                      add('script', {src: url});
                      add('link', {rel: 'stylesheet', href: url});
                      add('iframe', {src: url});
                      new FontFace('other', `url(${url})`).load().catch(() => {});
                      fetch(url).catch(() => {});
                      setTimeout(resolve, 60000);
                    })""", origin + "/more");
            assertThat(asked).containsOnly("/icon.svg null");
        } finally {
            other.stop(0);
        }
    }

    private static void offer(String user, String app, String spec) throws IOException {
        broker.putApp(app, "authorizedUsers: ['" + user + "@example.com']\n" + spec);
    }

    private static void press(Locator control) {
        tabTo(control);
        control.page().keyboard().press("Enter");
    }

    private static void tabTo(Locator control) {
        control.waitFor();
        for (int i = 0; i < 40 && !(boolean) control.evaluate("node => node === document.activeElement"); i++) {
            control.page().keyboard().press("Tab");
        }
        assertThat(control).isFocused();
    }
}

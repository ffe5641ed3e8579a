package dev.podbroker.web;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.podbroker.web.Showcase.inspect;
import static dev.podbroker.web.Tab.button;
import static dev.podbroker.web.Tab.link;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.assertions.LocatorAssertions.IsInViewportOptions;
import com.microsoft.playwright.options.AriaRole;
import dev.podbroker.identity.User;
import dev.podbroker.identity.UserRecords;
import dev.podbroker.testing.Axe;
import dev.podbroker.testing.Client;
import dev.podbroker.testing.HomeApp;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** Each page of the console in Chromium. The first test takes the picture for the docs, before others add to it. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ConsoleIT {
    private static final String MARKUP = "<img src=x id=injected>";

    private static ConsoleSite site;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        site = new ConsoleSite(folder, "--broker.brand.currency=$");
        Showcase.offer(site.broker, ".*");
        site.broker.putApp("solver", "displayName: Solver\n" + SampleApps.CRASHING);
        Crowd.sleeper(folder, "jupyterlab", "eli@example.com", 50);
        Crowd.sleeper(folder, "desktop", "fay@example.com", 26 * 60);
        as("ada").run("code-server");
        as("bob").run("webrtc-desktop");
        as("cy").launch("solver");
    }

    @AfterEach
    void closeWindows() {
        site.closeWindows();
    }

    @AfterAll
    static void stop() {
        site.close();
    }

    @Test
    @Order(1)
    void sessionsAppearWithNoReloadAndOneIsStoppedByKeyboard() {
        Page page = site.open("/_broker/admin");
        page.setViewportSize(1280, 800);
        Locator stop = button(rowOf(page, "bob@example.com"), "Stop");
        stop.focus();

        as("dee").run("jupyterlab");
        assertThat(rowOf(page, "dee@example.com")).containsText("Running");
        assertThat(stop).isFocused();
        stop.blur();
        inspect(page, "admin-sessions");

        page.locator(".tiles [data-phase=Running]").click();
        assertThat(page.locator("#sessions tbody tr")).hasCount(3);
        assertThat(page.locator("select[name=phase]")).hasValue("Running");
        page.goBack();
        assertThat(rowOf(page, "cy@example.com")).containsText("Failed");

        button(rowOf(page, "dee@example.com"), "Stop").press("Enter");
        assertThat(page.locator("#stop")).containsText("dee@example.com · JupyterLab");
        inspect(page, "admin-stop");
        page.keyboard().press("Tab");
        page.keyboard().press("Enter");
        assertThat(rowOf(page, "dee@example.com")).containsText("StoppedByAdmin");
        assertThat(site.open("dee@example.com", "/").locator("[data-app=jupyterlab]"))
                .containsText("An admin stopped this session.");

        page.getByRole(AriaRole.SEARCHBOX).fill("nobody");
        assertThat(page.locator(".empty")).containsText("No session matches");
        link(page.locator(".empty"), "Clear filters").click();
        assertThat(page.getByRole(AriaRole.SEARCHBOX)).isEmpty();
    }

    @Test
    void aFailedSessionShowsItsCauseItsEventsAndItsLog() {
        Page page = site.open("/_broker/admin?phase=Failed");
        link(page.locator("#sessions"), "cy@example.com").click();

        assertThat(page.locator("#session .notice")).containsText("<b>no licence</b> found");
        assertThat(page.locator("#events")).containsText("Failed");
        page.getByText("Show the log").click();
        assertThat(page.locator("#log pre")).containsText("<b>no licence</b> found");
        inspect(page, "admin-session");
    }

    @Test
    void anAppShowsItsHealthPoolQueueAndRevisionsAndItsTierIsFull() throws IOException {
        String lab = HomeApp.spec() + """
                displayName: Physics lab
                description: Simulations for the first year.
                defaultRepo: example.com/lab
                defaultTier: gpu
                nodeTiers: [{name: gpu, nodeLabel: gpu, maxSessions: 1, costPerHour: 0.9, resources: {limits: {nvidia.com/gpu: 1}}}]
                warmPool: {size: 1}
                domains: [lab.apps.localhost]
                """;
        site.broker.putApp("lab", lab + "defaultTag: v1");
        site.broker.putApp("broken", SampleApps.INVALID);
        as("gus").run("lab");
        as("hal").send("PUT", "/api/v1/sessions/lab", null);
        Page page = site.open("/_broker/admin/apps");

        assertThat(rowOf(page, "broken")).containsText("spec.defaultTier");
        assertThat(rowOf(page, "Physics lab")).containsText("Degraded");
        inspect(page, "admin-apps");

        site.broker.putApp("lab", lab + "defaultTag: v2");
        await().atMost(Duration.ofMinutes(1))
                .until(() -> site.admin
                                .get("/api/v1/admin/apps/lab/revisions")
                                .json()
                                .path("items")
                                .size()
                        == 2);
        link(page.locator("#apps"), "Physics lab").click();
        assertThat(page.locator("#conditions")).containsText("DomainReserved");
        assertThat(page.locator("#queue")).containsText("hal@example.com");
        assertThat(page.locator("#pool")).containsText("of 1 ready");
        assertThat(page.locator("#app")).containsText("1 on an earlier one");
        assertThat(page.locator("#revisions tbody tr").first()).containsText("defaultTag");
        assertThat(page.locator("#revisions tbody tr").last().locator("[data-label=Sessions]"))
                .hasText("1");
        page.locator("#revisions").scrollIntoViewIfNeeded();
        inspect(page, "admin-app");

        link(page.locator("header"), "Tiers").click();
        assertThat(page.locator("[data-key='lab/gpu']")).containsText("1 of 1");
        inspect(page, "admin-tiers");
        page.locator("[data-key='lab/gpu'] [data-label=Queued] a").click();
        assertThat(page.locator("#sessions tbody tr")).hasCount(1);
        assertThat(page.locator("#sessions")).containsText("hal@example.com");
    }

    @Test
    void aUserIsSuspendedRelinkedAndResumed() {
        Client ivy = as("ivy");
        ivy.send("POST", "/api/v1/tokens", "{\"name\": \"laptop\"}");
        Page page = site.open("/_broker/admin/users");

        button(rowOf(page, "ivy@example.com"), "Suspend").click();
        button(page.locator("#suspend"), "Suspend").click();
        assertThat(rowOf(page, "ivy@example.com")).containsText("Suspended");
        assertThat(ivy.get("/api/v1/me").refusal()).isEqualTo("403 Suspended");
        inspect(page, "admin-users");

        site.broker.bean(UserRecords.class).edit(User.of("ivy@example.com"), (account, spec) -> {
            spec.issuer = "https://login.example.com";
            spec.subject = "first-account";
        });
        assertThat(rowOf(page, "ivy@example.com")).containsText("first-account");
        Locator more = button(page.locator("#users"), "More for ivy@example.com");
        more.press("Enter");
        assertThat(page.locator(".more:popover-open")).isInViewport(new IsInViewportOptions().setRatio(1));
        Axe.check(page);
        Showcase.photograph(page, "admin-user-menu");
        page.keyboard().press("Tab");
        page.keyboard().press("Tab");
        page.keyboard().press("Enter");
        button(page.locator("#relink"), "Relink").click();
        assertThat(rowOf(page, "ivy@example.com")).containsText("Not linked");
        assertThat(more).isFocused();

        page.locator("select[name=state]").selectOption("suspended");
        assertThat(page.locator("#users tbody tr")).hasCount(1);
        button(rowOf(page, "ivy@example.com"), "Resume").click();
        button(page.locator("#resume"), "Resume").click();
        assertThat(page.locator(".empty")).containsText("No user matches");
        assertThat(ivy.get("/api/v1/me").status()).isEqualTo(200);
    }

    @Test
    void markupShowsAsTextOnEveryPageAsLoadedAndAsUpdated() throws IOException {
        String user = "<u/id=injected>eve@example.com";
        Page live = site.open("/_broker/admin?q=eve");
        site.broker.putApp("marked", SampleApps.STUCK + """
                displayName: "%1$s title"
                description: "%1$s description"
                userParams: [{name: note, type: string}]
                nodeTiers: [{name: any, authorizedGroups: ["%1$s"]}]
                """.formatted(MARKUP));
        Client eve = site.as(user, MARKUP);
        String id = eve.send(
                        "PUT",
                        "/api/v1/sessions/marked?name=%3Cb%20id=injected%3E",
                        "{\"params\": {\"note\": \"" + MARKUP + " param\"}}")
                .field("id");

        button(rowOf(live, user), "Stop").click();
        assertThat(live.locator("#stop")).containsText(user + " · " + MARKUP + " title · <b id=injected>");
        assertThat(live.locator("#injected")).hasCount(0);
        for (List<String> shown : List.of(
                List.of("/sessions/" + id, MARKUP + " param"),
                List.of("/apps", MARKUP + " title"),
                List.of("/apps/marked", MARKUP + " description"),
                List.of("/tiers", "for " + MARKUP),
                List.of("/users?q=eve", user),
                List.of("?user=%22%3E%3Cb%20id=injected%3E", "\"><b id=injected>"))) {
            live.navigate(site.broker.url() + "/_broker/admin" + shown.get(0));
            assertThat(live.locator("main")).containsText(shown.get(1));
            assertThat(live.locator("#injected")).hasCount(0);
        }
    }

    @Test
    void thePageOfAnAppThatIsDeletedSaysSo() throws IOException {
        site.broker.putApp("passing", SampleApps.STUCK);
        Page page = site.open("/_broker/admin/apps/passing");
        site.broker.putApp("passing", SampleApps.STUCK + "description: Soon gone.");
        assertThat(page.locator("#app")).containsText("Soon gone.");

        Files.delete(site.broker.apps().resolve("passing.yaml"));

        assertThat(page.locator("#offline")).hasText("What this page shows has been deleted.");
        assertThat(page.locator("#offline")).isVisible();
    }

    private static Locator rowOf(Page page, String text) {
        return page.locator("tbody tr").filter(new Locator.FilterOptions().setHasText(text));
    }

    private static Client as(String name) {
        return site.as(name + "@example.com");
    }
}

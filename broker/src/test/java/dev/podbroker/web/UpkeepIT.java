package dev.podbroker.web;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.podbroker.web.Tab.button;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.microsoft.playwright.Locator;
import dev.podbroker.crds.SessionSpec;
import dev.podbroker.crds.SessionStatus;
import dev.podbroker.session.Backend;
import dev.podbroker.session.Session;
import dev.podbroker.session.SessionIndex;
import dev.podbroker.store.Json;
import dev.podbroker.store.Shelf;
import dev.podbroker.store.StaleWriteException;
import dev.podbroker.store.Stored;
import dev.podbroker.testing.Browsers;
import dev.podbroker.testing.HomeApp;
import dev.podbroker.testing.LocalBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The launcher's controls for named sessions, deleting and extending. */
class UpkeepIT {
    private static final String NAME = "R&D <1> + more";
    private static final String NOTES = HomeApp.spec() + "displayName: Notes\n";

    /** Stands for a tab that its user has left, in a browser that allows notifications. */
    private static final String LEAVE = """
            () => {
              window.Notification = class {
                static permission = 'granted';
                constructor(title) { window.notified = title; }
              };
              Object.defineProperty(document, 'hidden', {value: true, configurable: true});
              document.dispatchEvent(new Event('visibilitychange'));
            }""";

    @TempDir
    Path folder;

    @Test
    void aNamedSessionIsMadeAndDeletedAndFilesOutliveTheirAppUntilTheyAreDeleted() throws IOException {
        try (LocalBroker broker = new LocalBroker(folder);
                Tab tab = new Tab(broker)) {
            broker.putApp("notes", NOTES + "userParams: [{name: theme, default: dark}]");
            Path usualHome = HomeApp.home(broker, tab.api.launch("notes").field("id"));
            tab.api.stop("notes");

            Locator create = tab.page.locator("#create");
            button(tab.awaitCard("notes", "Stopped"), "New session").click();
            button(create, "Launch").click();
            assertThat(create).containsText("Give the session a name.");
            create.getByLabel("Name").fill(NAME);
            shoot(tab, "create");
            button(create, "Options").click();
            tab.page.locator("#options").getByLabel("theme").fill("light");
            button(tab.page.locator("#options"), "Launch").click();
            assertThat(tab.page.locator("body")).hasText("The app is open.");
            tab.page.navigate(broker.url());
            Locator row = tab.card("notes").locator("[data-name]");
            assertThat(row).hasAttribute("data-phase", "Running");
            assertThat(row.locator("h3")).hasText(NAME);
            assertThat(button(row, "Delete")).hasCount(0);
            Session named = broker.bean(SessionIndex.class).all().stream()
                    .filter(session -> NAME.equals(session.key().name()))
                    .findFirst()
                    .orElseThrow();
            assertThat(named.spec().params).containsEntry("theme", "light");

            button(row, "Stop").click();
            button(row, "Delete").waitFor();
            shoot(tab, "named");
            button(row, "Delete").click();
            confirmDeletion(tab);
            assertThat(row).hasCount(0);
            assertThat(HomeApp.home(broker, named.id())).doesNotExist();

            button(tab.card("notes"), "Delete files").click();
            button(tab.page.locator("#delete"), "Cancel").click();
            Files.delete(broker.apps().resolve("notes.yaml"));
            Locator leftovers = tab.page.locator("#leftovers");
            assertThat(leftovers).containsText("notes");
            shoot(tab, "leftovers");
            assertThat(usualHome).exists();
            button(leftovers, "Delete").click();
            confirmDeletion(tab);
            assertThat(leftovers).isHidden();
            assertThat(usualHome).doesNotExist();
        }
    }

    @Test
    void theCardWarnsOfSleepAlsoFromAnotherTabAndExtendEndsTheWarning() throws IOException {
        try (LocalBroker broker = new LocalBroker(folder, "--broker.routing=path");
                Tab tab = new Tab(broker)) {
            broker.putApp("notes", NOTES + "idle: {timeout: 1h}");
            String id = tab.api.launch("notes").field("id");
            Locator card = tab.awaitCard("notes", "Running");
            assertThat(card).containsText("If left idle, sleeps at");
            assertThat(button(card, "New session")).hasCount(0);

            backdateStart(broker, id, Duration.ofMinutes(51));
            assertThat(card.locator("[role=alert]")).containsText("Sleeps soon.");
            assertThat(tab.page).hasTitle("Stopping soon · Apps · Pod Broker");
            shoot(tab, "warning");
            tab.page.evaluate(LEAVE);
            tab.page.waitForFunction("() => window.notified?.startsWith('Notes sleeps at')");
            tab.page.reload();

            Instant before = Instant.parse(tab.api.session("notes").field("stopsAt"));
            button(card, "Extend").click();
            assertThat(card.locator("time"))
                    .hasAttribute("datetime", before.plusSeconds(3600).toString());
            assertThat(card.locator("[role=alert]")).hasCount(0);
            assertThat(tab.page).hasTitle("Apps · Pod Broker");

            broker.putApp("notes", NOTES + "idle: {timeout: 1h}\nmaxAge: 1h");
            assertThat(card.locator("[role=alert]")).containsText("Save your work.");
            assertThat(button(card, "Extend")).hasCount(0);
        }
    }

    private static void confirmDeletion(Tab tab) {
        Locator dialog = tab.page.locator("#delete");
        assertThat(button(dialog, "Delete")).isDisabled();
        dialog.getByLabel("I understand").check();
        shoot(tab, "delete");
        button(dialog, "Delete").click();
        assertThat(dialog).isHidden();
    }

    static void backdateStart(LocalBroker broker, String id, Duration by) {
        Shelf<SessionSpec, SessionStatus> sessions =
                broker.bean(Backend.class).store().sessions();
        await().ignoreException(StaleWriteException.class).untilAsserted(() -> {
            Stored<SessionSpec, SessionStatus> stored = sessions.get(id).orElseThrow();
            SessionStatus status = Json.convert(stored.status(), SessionStatus.class);
            status.startedAt = Instant.parse(status.startedAt).minus(by).toString();
            sessions.updateStatus(stored, status);
        });
    }

    private static void shoot(Tab tab, String name) {
        Browsers.screenshot(tab.page, "launcher-" + name);
    }
}

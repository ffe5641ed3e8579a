package dev.podbroker.web;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Download;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.AriaRole;
import dev.podbroker.testing.Client;
import dev.podbroker.testing.HomeApp;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The page of homes and the log viewer, in Chromium. */
class HomesAndLogsIT {
    private static final String MARKUP = "<img src=x onerror=alert(1)>";

    private static ConsoleSite site;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        site = new ConsoleSite(folder);
        site.broker.putApp("talker", "displayName: Notebook\n" + LogsTest.TALKER);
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
    void anAdminFindsHomesSeesADryRunAndPurgesThem() throws IOException {
        Path busy = LogsTest.talk(site, site.as("ada@example.com")).getParent();
        Client odd = site.as(MARKUP + "@example.com");
        Path idle = LogsTest.talk(site, odd).getParent();
        odd.stop("talker");
        Files.write(idle.resolve("thesis"), new byte[3 << 20]);
        Files.createDirectories(HomeApp.home(site.broker, busy.getFileName() + "-abcdef"));
        for (int n = 0; n < 60; n++) {
            Files.write(
                    Files.createDirectories(HomeApp.home(site.broker, "retired-%010d".formatted(n)))
                            .resolve("notes"),
                    new byte[2048]);
        }

        Page page = site.open("/_broker/admin/homes");
        Locator rows = page.locator("#homes tbody tr");
        page.getByRole(AriaRole.LINK, new Page.GetByRoleOptions().setName("Size"))
                .click();
        assertThat(rows.first()).containsText(MARKUP + "@example.com");
        assertThat(rows.first()).containsText("3 MiB");
        assertThat(rows).hasCount(50);
        page.getByLabel("App", new Page.GetByLabelOptions().setExact(true)).selectOption("talker");
        assertThat(rows.filter(new Locator.FilterOptions().setHasText("Session deleted")))
                .containsText("ada@example.com");
        assertThat(page.getByLabel("Select " + busy.getFileName(), new Page.GetByLabelOptions().setExact(true)))
                .hasCount(0);
        page.waitForCondition(() -> rows.count() < 10);
        Showcase.inspect(page, "admin-homes");

        page.getByLabel("App", new Page.GetByLabelOptions().setExact(true)).selectOption("");
        assertThat(rows).hasCount(50);
        page.locator("[data-state=AppDeleted]").click();
        assertThat(page.locator(".pager")).containsText("1–50 of 60");
        page.locator("#pick-all").check();
        page.getByText("Select all that match").click();
        assertThat(page.locator("#selection")).containsText("60 homes selected");
        page.getByText("Purge selected…").click();
        assertThat(page.locator("#purge-summary")).containsText("would delete 60 homes, 120 KiB in all");
        Showcase.inspect(page, "admin-homes-dry-run");
        Path late = Files.createDirectories(HomeApp.home(site.broker, "retired-ffffffffff"));

        page.getByLabel("I understand").check();
        page.locator("#purge button:text('Delete 60 homes')").click();
        assertThat(page.locator("#done")).hasText("Deleted 60 homes.");
        assertThat(rows).hasCount(1);
        Assertions.assertThat(List.of(late, busy, idle)).allMatch(Files::exists);
        Assertions.assertThat(HomeApp.home(site.broker, "retired-0000000059")).doesNotExist();
    }

    @Test
    void aLogIsFollowedAsTextPausedAndDownloaded() throws IOException {
        Client bob = site.as("bob@example.com");
        Path say = LogsTest.talk(site, bob);
        String id = say.getParent().getFileName().toString();
        Page page = site.open("/_broker/admin/sessions/" + id);
        Locator log = page.locator("pb-log pre");

        page.locator("#log summary").press("Enter");
        assertThat(log).hasText("token=[secret]");
        Files.writeString(say, "\033[32m" + MARKUP + "\033[0m\n\n\tindented\n", StandardOpenOption.APPEND);
        assertThat(log.locator("div")).hasText(new String[] {"token=[secret]", MARKUP, "", "indented"});
        log.scrollIntoViewIfNeeded();
        Showcase.inspect(page, "log-viewer");

        page.getByLabel("Follow").press("Space");
        Files.writeString(say, "while paused\n", StandardOpenOption.APPEND);
        page.waitForCondition(
                () -> bob.get("/api/v1/sessions/talker/logs").body().contains("while paused"));
        Download file = page.waitForDownload(() -> page.getByText("Download").press("Enter"));
        Assertions.assertThat(file.suggestedFilename()).isEqualTo(id + "-app.log");
        Assertions.assertThat(file.path()).hasContent("token=[secret]\n" + MARKUP + "\n\n\tindented\nwhile paused\n");

        bob.stop("talker");
        assertThat(log.locator("div")).hasCount(4);
        page.getByLabel("Follow").press("Space");
        assertThat(page.locator("pb-log [role=status]")).containsText("the last run");
        assertThat(log.locator("div")).hasCount(5);
    }
}

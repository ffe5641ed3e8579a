package dev.podbroker.web;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.podbroker.web.Showcase.inspect;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Dialog;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The app editor and the banner in Chromium. */
class EditorPagesIT {
    private static final String MARKUP = "<img src=x onerror=alert(1)>";

    private static ConsoleSite site;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        site = new ConsoleSite(
                folder, "--broker.session-domain=localhost", "--broker.editor.users=" + ConsoleSite.ADMIN);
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
    void anAppIsTypedMendedByItsFindingsAndRegistered() {
        Page page = site.open("/_broker/admin/apps");
        page.setViewportSize(1280, 860);
        page.getByText("Register an app").click();
        Locator text = page.locator("#yaml");
        assertThat(page.locator("#verdict")).hasText("Valid");
        assertThat(page.locator("#objects [open]")).containsText("registry.example.com/team/my-app:1.0");
        assertThat(page.locator("#objects .brief")).hasText(Pattern.compile("^ *app.broker/launch: \"\\{.*}\"$"));

        text.fill(text.inputValue()
                .replace("# home: {size: 10Gi", "home: {size: lots")
                .replace("displayName", "displayname"));
        assertThat(page.locator("#verdict")).hasText("2 errors");
        assertThat(page.locator(".code-lines .has-error")).hasCount(2);
        page.locator("#findings button").last().click();
        assertThat(text).isFocused();
        assertThat(page.locator("#caret")).hasText("Line 16, column 3");
        inspect(page, "editor");
        page.locator("#save").click();
        assertThat(page.locator("#error")).containsText("Not saved. Line 6: spec.displayname");

        text.fill(EditorTest.app("typed") + "  description: " + MARKUP + "\n  " + MARKUP + ": 1");
        assertThat(page.locator("#findings")).containsText(MARKUP);
        assertThat(page.locator("main img")).hasCount(0);
        text.fill(EditorTest.app("typed") + "  home:");
        text.press("Enter");
        text.pressSequentially("size: 1Gi");
        text.press("Shift+Tab");
        text.press("Tab");
        text.press("Control+z");
        text.press("Home");
        text.press("Tab");
        assertThat(page.locator("#objects")).containsText("PersistentVolumeClaim");
        text.press("Escape");
        text.press("Tab");
        assertThat(text).not().isFocused();
        page.keyboard().press("Control+s");

        assertThat(page.locator("#state")).hasText("Registered");
        assertThat(site.broker.apps().resolve("typed.yaml"))
                .hasContent(EditorTest.app("typed") + "  home:\n    size: 1Gi");
    }

    @Test
    void neitherAReloadNorSomeoneElsesEditLosesText() throws IOException {
        Path file = Files.writeString(site.broker.apps().resolve("shared.yaml"), EditorTest.app("shared"));
        String mine = EditorTest.app("shared").replace("First", "Mine");
        Page page = site.open("/_broker/admin/apps/shared/edit");
        page.onDialog(Dialog::accept);
        page.locator("#yaml").fill(mine);
        Files.writeString(file, EditorTest.app("shared").replace("8080", "9090"));

        page.reload();
        assertThat(page.locator("#yaml")).hasValue(mine);
        page.locator("#save").click();
        assertThat(page.locator("#theirs ins")).hasText("port: 9090");
        assertThat(page.locator("#theirs del")).hasText("port: 8080");
        inspect(page, "editor-conflict");
        page.getByText("Back to my text").click();
        assertThat(page.locator("#yaml")).hasValue(mine);
        assertThat(file).content().contains("9090");

        page.locator("#save").click();
        page.getByText("Overwrite with mine").click();
        assertThat(page.locator("#state")).hasText("Saved");
        assertThat(file).hasContent(mine);
    }

    @Test
    void aManagedAppIsReadOnlyAndSaysWhereToEditIt() throws IOException {
        Files.writeString(
                site.broker.apps().resolve("charted.yaml"),
                EditorTest.app("charted")
                        .replace("metadata:", "metadata:\n  annotations: {meta.helm.sh/release-name: apps}"));
        Page page = site.open("/_broker/admin/apps/charted/edit");

        assertThat(page.locator("#locked")).containsText("Edit the chart or values of the release apps");
        assertThat(page.locator("#yaml")).not().isEditable();
        assertThat(page.locator("#save")).isHidden();
        assertThat(page.locator("#verdict")).hasText("Valid");
        Showcase.photograph(page, "editor-managed");
    }

    @Test
    void aBannerComesAndGoesOnAUsersPageWithNoReload() {
        Page user = site.open("bob@example.com", "/");
        user.clock().install();
        user.reload();
        Page admin = site.open("/_broker/admin/banner");
        admin.getByText("Publish").click();
        assertThat(admin.locator("#message-error")).containsText("1 to 500");

        admin.locator("#message").fill("Upgrade at six. " + MARKUP);
        admin.getByLabel("Warning").check();
        admin.locator("#until").fill("2999-01-01T18:00");
        admin.getByText("Publish").click();
        assertThat(admin.locator("#current")).containsText("Showing");
        assertThat(admin.locator("#banner")).hasText("Upgrade at six. " + MARKUP);
        inspect(admin, "banner");
        user.clock().fastForward(10_000);
        assertThat(user.locator("#banner[data-level=warning]")).hasText("Upgrade at six. " + MARKUP);
        assertThat(site.as("bob@example.com").get("/").body())
                .contains("Upgrade at six")
                .doesNotContain(MARKUP);

        admin.getByText("Remove banner").click();
        assertThat(admin.locator("#banner")).isHidden();
        user.clock().fastForward(10_000);
        assertThat(user.locator("#banner")).isHidden();
    }
}

package dev.podbroker.web;

import static dev.podbroker.web.Tab.button;
import static dev.podbroker.web.Tab.link;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.WaitForSelectorState;
import dev.podbroker.testing.Browsers;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The pages for tokens, sharing and users, in a browser. */
class AccountPagesIT {
    private static SecureSite site;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        site = new SecureSite(folder);
    }

    @AfterAll
    static void close() {
        site.close();
    }

    @Test
    void aUserMakesATokenSeesItOnceRevokesItAndSignsOut() {
        Page page = site.signIn("ada@example.com", "science", "<b>ml</b>");
        page.locator("a.user").click();
        page.waitForURL("**/account");
        Locator main = page.locator("main");
        assertThat(page.locator("#groups").textContent()).contains("<b>ml</b>");

        page.getByLabel("Name").fill("no/slash");
        button(main, "Make token").click();
        main.getByText("A name is up to 63").waitFor();
        page.getByLabel("Name").fill("nightly job");
        button(main, "Make token").click();
        page.locator("#new-token[open]").waitFor();
        String token = page.locator("#token").inputValue();
        Browsers.screenshot(page, "new-token");
        button(page.locator("#new-token"), "Done").click();
        page.locator("#tokens").getByText("nightly job").waitFor();
        Browsers.screenshot(page, "account");
        assertThat(token).startsWith("pbt_");
        assertThat(page.locator("#token").inputValue()).isEmpty();

        page.waitForLoadState();
        button(main, "Revoke").click();
        main.getByText("You have no tokens").waitFor();
        button(page.locator("header"), "Sign out").click();
        page.waitForURL("**/endsession*");
        page.navigate(site.url);
        page.locator("[name=username]").waitFor();
    }

    @Test
    void anOwnerSharesASessionSeesTheGuestComeAndPutsThemOut() throws IOException {
        Page owner = site.signIn("olga@example.com");
        site.run(owner, "", "Olga's notes");
        owner.locator("[data-app=notes][data-phase=Running]").waitFor();
        Browsers.screenshot(owner, "launcher-running");
        link(owner.locator("[data-app=notes]"), "Share").click();
        owner.waitForURL("**/share/notes");
        owner.getByLabel("Address or name").fill("bob@example.com");
        button(owner.locator("main"), "Share").click();
        owner.locator("#shares").getByText("bob@example.com").waitFor();
        owner.locator("form[data-post] [type=submit]:not([aria-busy])").waitFor();
        owner.locator("#kind").selectOption("group");
        owner.getByLabel("Address or name").fill("<i>tutors</i> & co");
        button(owner.locator("main"), "Share").click();
        owner.locator("#shares").getByText("<i>tutors</i> & co").waitFor();

        Page guest = site.signIn("bob@example.com");
        Browsers.screenshot(guest, "launcher-guest");
        String shared = link(guest.locator("#invitations"), "Notes")
                .getAttribute("href")
                .replace("index.html", "page.html");
        guest.navigate(shared);
        assertThat(guest.content()).contains("Olga's notes");
        guest.evaluate("() => { setInterval(() => fetch(location.href), 500); }");
        owner.locator("#connected").getByText("bob@example.com").waitFor();
        Browsers.screenshot(owner, "share");

        owner.locator("#shares button[data-guest=group]").click();
        owner.locator("#shares button[data-guest=group]")
                .waitFor(new Locator.WaitForOptions().setState(WaitForSelectorState.DETACHED));
        button(owner.locator("#shares"), "Revoke").click();
        owner.getByText("Only you can enter").waitFor();
        guest.reload();
        guest.locator("[data-reason=NotYourSession]").waitFor();
    }

    @Test
    void anAdminSuspendsAndRenamesAUser() {
        Page user = site.signIn("una@example.com", "science");
        Page admin = site.signIn("admin@example.com");
        link(admin.locator("header"), "Admin").click();
        link(admin.locator("header"), "Users").click();
        admin.waitForURL("**/users");
        Locator row = admin.locator("tr[data-user='una@example.com']");

        button(row, "Suspend").click();
        button(admin.locator("#suspend"), "Suspend").click();
        row.getByText("Suspended").waitFor();
        admin.waitForLoadState();
        Browsers.screenshot(admin, "users");
        user.reload();
        user.locator("[data-reason=Suspended]").waitFor();
        Browsers.screenshot(user, "suspended");

        button(row, "More for una@example.com").click();
        row.locator("[data-ask=rename]").click();
        admin.getByLabel("New address").fill("admin@example.com");
        button(admin.locator("#rename"), "Rename").click();
        admin.getByText("not your own").waitFor();
        Browsers.screenshot(admin, "rename");
        admin.getByLabel("New address").fill("una.new@example.com");
        button(admin.locator("#rename"), "Rename").click();
        admin.locator("tr[data-user='una.new@example.com']")
                .getByText("Suspended")
                .waitFor();
        admin.setViewportSize(390, 800);
        Browsers.screenshot(admin, "users-phone");
    }
}

package dev.podbroker.web;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.podbroker.web.Tab.button;
import static dev.podbroker.web.Tab.link;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.AriaRole;
import dev.podbroker.testing.AuditLog;
import dev.podbroker.testing.Browsers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** The console with 5,000 sessions of as many users: 4,880 of the app notes, and 120 of lab. */
class ConsoleScaleIT {
    private static final int SESSIONS = 5000;
    private static final int OF_LAB = 120;
    private static final Set<String> ids = new HashSet<>();

    private static ConsoleSite site;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        for (String app : List.of("notes", "lab")) {
            Files.writeString(
                    Files.createDirectories(folder.resolve("apps")).resolve(app + ".yaml"),
                    "apiVersion: gcp.solutions/v1\nkind: BrokerAppConfig\nmetadata: {name: " + app + "}\nspec:\n"
                            + SampleApps.STUCK.indent(2));
        }
        for (int i = 0; i < SESSIONS; i++) {
            ids.add(Crowd.sleeper(folder, i < OF_LAB ? "lab" : "notes", "user%04d@example.com".formatted(i), i % 7));
        }
        site = new ConsoleSite(folder);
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
    void thePagesHoldEverySessionOnceEvenWhereTheOrderHasTies() {
        List<String> seen = new ArrayList<>();
        for (int page = 1; page <= 9; page++) {
            JsonNode part = get("sessions?sort=-app&pageSize=700&page=" + page);
            assertThat(part.path("total").asInt()).isEqualTo(SESSIONS);
            seen.addAll(part.path("items").findValuesAsString("id"));
        }

        assertThat(seen).hasSize(SESSIONS);
        assertThat(Set.copyOf(seen).equals(ids)).isTrue();
        assertThat(seen.subList(SESSIONS - OF_LAB, SESSIONS)).allMatch(id -> id.startsWith("lab-"));
    }

    @Test
    void usersComeTwoHundredAtATimeWithTheirTotalAndAllCanBeReached() {
        JsonNode first = get("users?q=user");

        assertThat(first.path("items")).hasSize(200);
        assertThat(first.path("total").asInt()).isEqualTo(SESSIONS);
        assertThat(get("users?q=user&page=25").at("/items/199/user").asString()).isEqualTo("user4999@example.com");
    }

    @Test
    void anAdminPagesFiltersAndStopsAllThatMatch() {
        Page page = site.open("/_broker/admin");
        Locator rows = page.locator("#sessions tbody tr");
        Locator pager = page.locator(".pager");
        assertThat(pager).containsText("1–50 of 5,000");

        link(pager, "Last").click();
        assertThat(pager).containsText("4,951–5,000 of 5,000");
        assertThat(rows).hasCount(50);
        assertThat(rows.last()).containsText("user4999@example.com");

        page.getByRole(AriaRole.SEARCHBOX).fill("USER4321@");
        assertThat(rows).hasCount(1);
        page.getByRole(AriaRole.SEARCHBOX).fill("");
        page.locator("select[name=app]").selectOption("lab");
        assertThat(pager).containsText("1–50 of 120");

        page.getByLabel("Select all on this page").check();
        button(page.locator("#selection"), "Select all 120 that match").click();
        assertThat(page.locator("#selection")).containsText("120 sessions selected");
        Browsers.screenshot(page, "admin-selection");
        button(page.locator("#selection"), "Stop selected").click();
        button(page.locator("#stop"), "Stop").click();

        assertThat(page.locator("#done")).hasText("Stopped 120 sessions.");
        assertThat(page.locator(".tiles [data-phase=Sleeping] strong")).hasText("0");
        assertThat(get("sessions?phase=Sleeping").path("total").asInt()).isEqualTo(SESSIONS - OF_LAB);
        AuditLog.of(site.broker).await("admin", "action", "stop", "target", "user0119@example.com");
    }

    private static JsonNode get(String target) {
        return site.admin.get("/api/v1/admin/" + target).json();
    }
}

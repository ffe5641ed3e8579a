package dev.podbroker.web;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.podbroker.web.Problems.assertProblem;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Download;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.AriaRole;
import dev.podbroker.session.Backend;
import dev.podbroker.store.UsageRecords;
import dev.podbroker.store.UsageRecords.RecordKey;
import dev.podbroker.testing.Client;
import dev.podbroker.usage.Days;
import dev.podbroker.usage.Row;
import dev.podbroker.usage.SampleUsage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class UsageIT {
    private static final String PAGE = "/_broker/admin/usage";
    private static final String API = "/api/v1/admin/usage";
    private static final String SPENDER = "user0@example.com";
    private static final String LATECOMER = "late@example.com";
    private static final String MARKUP = "=<img src=x onerror=alert(1)>";
    private static final List<String> APPS =
            List.of("jupyterlab", "code-server", "webrtc-desktop", "desktop", "terminal", "sketchpad");

    private static ConsoleSite site;
    private static LocalDate today;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        site = new ConsoleSite(
                folder,
                "--broker.brand.currency=$",
                "--broker.budgets[0].user=" + SPENDER,
                "--broker.budgets[0].per-user=0",
                "--broker.budgets[1].user=user1@example.com",
                "--broker.budgets[1].perUser=120",
                "--broker.budgets[2].total=2500",
                "--broker.budgets[3].user=" + LATECOMER,
                "--broker.budgets[3].per-user=0.0001");
        Showcase.offer(site.broker, SPENDER + "|" + LATECOMER);
        today = Days.of(Instant.now());
        Random random = new Random(1);
        List<Row> rows = new ArrayList<>();
        for (LocalDate day : today.minusDays(69).datesUntil(today.plusDays(1)).toList()) {
            double busy = day.getDayOfWeek().getValue() > 5 ? 2 : 9;
            for (int user = 0; user < 30; user++) {
                int app = user % APPS.size();
                rows.add(SampleUsage.row(
                        day,
                        "user" + user + "@example.com",
                        APPS.get(app),
                        app == 2 ? "gpu" : "large",
                        app == 2 ? 0.9 : 0.4,
                        busy * random.nextDouble() * 3 / (3 + app),
                        3 * random.nextDouble()));
            }
        }
        rows.add(SampleUsage.row(today.minusDays(100), SPENDER, "removed", MARKUP, 2, 1.5, 4));
        SampleUsage.store(records(), rows, today);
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
    void anAdminSeesChartsDrillsDownAndExports() throws IOException {
        Page page = site.open(PAGE);
        assertThat(page.locator("#items tbody tr")).hasCount(APPS.size());
        assertThat(page.locator("#spending rect")).not().hasCount(0);
        assertThat(page.locator(".legend li").last()).hasText("1 more");
        assertThat(page.locator("#budgets tbody tr").first()).containsText(SPENDER);
        page.setViewportSize(1280, 1380);
        Showcase.inspect(page, "usage");

        follow(page, "Users");
        follow(page, "Next");
        assertThat(page.locator("#items tbody tr")).hasCount(5);
        follow(page, "All");
        follow(page, "Hours");
        assertThat(page.locator("#spending-title")).hasText("Hours per month");
        follow(page, SPENDER);
        follow(page, "removed");
        follow(page, "Tiers");
        assertThat(page.locator("#items tbody td").first()).hasText(MARKUP);
        assertThat(page.locator("#sum dd:not(.hint)")).hasText(new String[] {"$3.00", "1.5", "$8.00", "4.0"});
        Showcase.photograph(page, "usage-filtered");

        Download file = page.waitForDownload(() -> follow(page, "Export CSV"));
        assertThat(Files.readAllLines(file.path()))
                .containsExactly(
                        "\uFEFFday,user,app,tier,hours,cost,hours_asleep,saved",
                        today.minusDays(100) + ",\"" + SPENDER + "\",\"removed\",\"'" + MARKUP + "\",1.5,3,4,8");

        page.getByLabel("First day").fill(today.toString());
        page.getByRole(AriaRole.BUTTON, new Page.GetByRoleOptions().setName("Show"))
                .click();
        assertThat(page.locator(".empty")).containsText("Nothing ran on these days");
    }

    @Test
    void aUserSeesWhereTheyStandAndWhyALaunchIsRefused() {
        assertProblem(site.as(SPENDER).launch("terminal"), 403, "BudgetSpent");
        assertThat(site.as("new@example.com").get("/api/v1/budgets").json().path("items"))
                .hasSize(1);

        Page page = site.open(SPENDER, "/");
        assertThat(page.locator(".notice.budget")).containsText("Your budget is spent");
        Showcase.photograph(page, "budget-launcher");
        page.getByRole(AriaRole.BUTTON)
                .filter(new Locator.FilterOptions().setHasText("Launch"))
                .first()
                .click();
        assertThat(page.getByText("Your budget is 0, so only tiers without a price can be used."))
                .isVisible();
        Showcase.photograph(page, "budget-refused");
        page.reload();
        follow(page, "Your budget");
        assertThat(page.locator("#budgets .card")).hasCount(2);
        Showcase.inspect(page, "budget-account");
    }

    /** It comes last, as it adds to the figures. */
    @Test
    @Order(Integer.MAX_VALUE)
    void openPagesShowSpendingWithNoReload() {
        Page usage = site.open(PAGE + "?user=" + LATECOMER);
        usage.clock().install();
        usage.reload();
        Page launcher = site.open(LATECOMER, "/");
        assertThat(usage.locator(".empty")).isVisible();
        assertThat(launcher.locator(".notice.budget")).hasCount(0);

        Client late = site.as(LATECOMER);
        late.run("webrtc-desktop");
        launcher.waitForCondition(() ->
                late.get("/api/v1/budgets").json().at("/items/0/exhausted").asBoolean());
        late.stop("webrtc-desktop");
        usage.clock().fastForward(60_000);

        assertThat(launcher.locator(".notice.budget")).containsText("Your budget is spent");
        assertThat(usage.locator("#items")).containsText("GPU desktop");
    }

    @Test
    void theApisDaysAndItemsAddUpToItsSum() {
        JsonNode usage = site.admin.get(API + "?by=user&tier=gpu").json();
        double cost = usage.at("/sum/cost").asDouble();

        assertThat(cost).isPositive();
        assertThat(usage.path("total").asInt()).isEqualTo(5);
        assertThat(usage.path("days")).hasSize(30);
        for (String list : List.of("days", "items")) {
            assertThat(usage.path(list)
                            .valueStream()
                            .mapToDouble(each -> each.path("cost").asDouble())
                            .sum())
                    .isBetween(cost - 1e-6, cost + 1e-6);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "from=yesterday,from",
        "to=2030-02-30,to",
        "to=-999999999-01-01,to",
        "to=2001-01-01,to",
        "from=9999-01-01,from",
        "by=colour,by",
        "usr=ada,usr"
    })
    void aSenselessQueryNamesItsField(String query, String field) {
        assertThat(assertProblem(site.admin.get(API + "?" + query), 400, "InvalidQuery")
                        .field("field"))
                .isEqualTo(field);
    }

    @Test
    void aDamagedMonthIsNamedAndNoExportPassesOverIt() {
        RecordKey damaged = new RecordKey(YearMonth.from(today).minusMonths(9).toString(), 0);
        records().write(damaged, null, new byte[] {1});
        assertThat(site.admin.get(API + ".csv").status()).as("other days").isEqualTo(200);
        String query = "?from=" + damaged.period() + "-01";

        assertThat(site.admin.get(API + query).json().at("/faults/0").asString(""))
                .contains(damaged.name());
        assertProblem(site.admin.get(API + ".csv" + query), 409, "UsageUnreadable");
        records().delete(damaged);
    }

    private static UsageRecords records() {
        return site.broker.bean(Backend.class).store().usage();
    }

    private static void follow(Page page, String link) {
        page.locator("main")
                .getByRole(
                        AriaRole.LINK,
                        new Locator.GetByRoleOptions().setName(link).setExact(true))
                .click();
    }
}

package dev.podbroker.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.microsoft.playwright.Page;
import com.microsoft.playwright.Response;
import dev.podbroker.testing.Client;
import dev.podbroker.testing.LocalBroker;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What wakes a sleeping session in a real browser, and what does not. */
class WakeIT {
    private static final String DEEP = "/notes/a%20b%2Fc.txt?line=3&q=x+y";
    private static final Map<String, String> IN_THE_BACKGROUND = Map.of(
            "frame", "url => { document.body.appendChild(document.createElement('iframe')).src = url; }",
            "prefetch",
                    "url => { document.head.append(Object.assign(document.createElement('link'), {rel: 'prefetch', href: url})); }",
            "poll", "url => { fetch(url, {headers: {Accept: 'text/html'}}); }");

    @ParameterizedTest
    @ValueSource(strings = {"host", "path"})
    void evenAnotherSitesLinkWakesASleeperAndEndsAtItsVeryPathAndQuery(String routing, @TempDir Path folder)
            throws Exception {
        try (LocalBroker broker = new LocalBroker(folder, "--broker.routing=" + routing);
                Tab tab = new Tab(broker)) {
            putToSleep(broker, tab);

            tab.page.navigate("data:text/html,<a>Notes</a>");
            tab.page
                    .getByText("Notes")
                    .evaluate("(link, url) => link.href = url", broker.url() + "/sleeper" + DEEP + "#end");
            tab.page.getByText("Notes").click();

            assertThat(tab.page.locator("#target").textContent()).isEqualTo(DEEP);
            assertThat(tab.page.url()).endsWith(DEEP + "#end");
        }
    }

    @Test
    void framesPrefetchesAndPollsWakeNothing(@TempDir Path folder) throws Exception {
        try (LocalBroker broker = new LocalBroker(folder, "--broker.routing=path");
                Tab tab = new Tab(broker)) {
            putToSleep(broker, tab);
            broker.putApp("neighbour", TargetEcho.spec());
            Page page = tab.page.context().newPage();
            page.navigate(broker.url() + "/neighbour" + DEEP);
            assertThat(page.locator("#target").textContent()).isEqualTo(DEEP);

            IN_THE_BACKGROUND.forEach((kind, script) -> {
                String url = broker.url() + "/sleeper/" + kind;
                Response answer = page.waitForResponse(url, () -> page.evaluate(script, url));
                assertThat(answer.status()).as(kind).isEqualTo(503);
                // A browser may run a page that it fetched ahead, so that page must not be one that starts the session.
                Client asTheBrowser = tab.api;
                for (var header : answer.request().allHeaders().entrySet()) {
                    if (header.getKey().startsWith("sec-") || header.getKey().equals("accept")) {
                        asTheBrowser = asTheBrowser.with(header.getKey(), header.getValue());
                    }
                }
                assertThat(asTheBrowser.visit(url).body())
                        .as(kind)
                        .contains("Sleeping")
                        .doesNotContain("data-start=\"true\"");
            });

            assertThat(tab.api.session("sleeper").field("phase")).isEqualTo("Sleeping");
            assertThat(tab.api.get("/sleeper/held").body())
                    .as("a script with a token")
                    .endsWith("/held");
        }
    }

    private static void putToSleep(LocalBroker broker, Tab tab) throws Exception {
        broker.putApp("sleeper", TargetEcho.spec() + "idle: {timeout: 1s}");
        tab.api.launch("sleeper");
        await().atMost(Duration.ofMinutes(1))
                .until(() -> tab.api.session("sleeper").field("phase"), "Sleeping"::equals);
        broker.putApp("sleeper", TargetEcho.spec());
    }
}

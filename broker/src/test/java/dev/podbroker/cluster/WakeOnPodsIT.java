package dev.podbroker.cluster;

import static dev.podbroker.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserContext;
import com.microsoft.playwright.Page;
import dev.podbroker.identity.Keys;
import dev.podbroker.testing.Browsers;
import dev.podbroker.testing.Client;
import java.util.List;
import org.junit.jupiter.api.Test;

class WakeOnPodsIT extends ClusterFixture {
    /** Serves the home, and appends whatever is posted to cgi-bin/keep to a file there. */
    private static final String KEEPER = """
            mkdir -p $HOME/deep cgi-bin; ln -s $HOME/deep deep
            printf '#!/bin/sh\\nhead -c $CONTENT_LENGTH >> /tmp/deep/kept.txt\\nprintf "Content-Type: text/plain\\\\n\\\\nkept"\\n' > cgi-bin/keep
            chmod +x cgi-bin/keep""";

    private static final String HOME = "home: {size: 1Gi}\n";

    @Test
    void aHeldPostArrivesOnceIdleLeavesNoPodAndABookmarkFindsTheFileAgain() {
        Person ada = person();
        String app = addApp(KEEPER, HOME);
        String url = ada.client().session(app).field("url");
        String upload = Keys.randomHex(150_000);

        Client.Reply held = ada.client().at(url).with("Prefer", "wait=170").send("POST", "/cgi-bin/keep", upload);
        assertThat(held.toString()).isEqualTo("200 kept");

        putToSleep(ada, app);
        assertThat(ada.client().visit(url).status()).isEqualTo(503);
        String bookmark = url + "deep/kept.txt?view=a%20b";
        try (BrowserContext browser = Browsers.open(
                new Browser.NewContextOptions().setExtraHTTPHeaders(ada.client().headers()))) {
            Page page = browser.newPage();
            page.navigate(bookmark);

            String shown = page.locator("body > pre").textContent();
            assertThat(shown.equals(upload))
                    .as("%d characters are the upload", shown.length())
                    .isTrue();
            assertThat(page.url()).isEqualTo(bookmark);
        }
    }

    /** The time-out is short only for as long as it takes, so that a slow machine cannot put the next run to sleep. */
    private void putToSleep(Person person, String app) {
        applyApp(app, web(app, KEEPER, HOME + "idle: {timeout: 1s}"));
        eventually().until(() -> person.client().session(app).field("phase"), "Sleeping"::equals);
        eventually()
                .until(() -> admin.pods().inNamespace(person.namespace()).list().getItems(), List::isEmpty);
        applyApp(app, web(app, KEEPER, HOME));
    }
}

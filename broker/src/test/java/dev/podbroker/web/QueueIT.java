package dev.podbroker.web;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.podbroker.web.Tab.button;
import static org.awaitility.Awaitility.await;

import dev.podbroker.catalog.Choices;
import dev.podbroker.crds.Phase;
import dev.podbroker.session.SessionKey;
import dev.podbroker.session.SessionViews;
import dev.podbroker.session.Wishes;
import dev.podbroker.testing.Browsers;
import dev.podbroker.testing.HomeApp;
import dev.podbroker.testing.LocalBroker;
import dev.podbroker.testing.Samples;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class QueueIT {
    private static final String APP = HomeApp.spec();

    @Test
    void pagesShowThePlaceInTheQueueARefusalAndAnUpdate(@TempDir Path folder) throws IOException {
        try (LocalBroker broker = new LocalBroker(folder, "--broker.limits.per-user=1");
                Tab tab = new Tab(broker)) {
            broker.putApp("notes", APP);
            broker.putApp("lab", APP + "maxSessions: 0");
            SessionKey ahead = new SessionKey("lab", Samples.ADA, null);
            broker.bean(Wishes.class).launch(Samples.ada(), ahead, Choices.NONE);
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> broker.bean(SessionViews.class).of(ahead).phase() == Phase.QUEUED);

            button(tab.card("lab"), "Launch").click();
            assertThat(tab.awaitProgress("Queued")).containsText("You are number 2 in the queue.");
            Browsers.screenshot(tab.page, "queue");
            broker.bean(Wishes.class).stop(ahead);
            assertThat(tab.awaitProgress("Queued")).containsText("You are next in the queue.");

            tab.page.navigate(broker.url());
            assertThat(tab.awaitCard("lab", "Queued")).containsText("You are next in the queue.");
            button(tab.card("notes"), "Launch").click();
            assertThat(tab.page.getByText("first stop another: lab.")).isVisible();

            broker.putApp("lab", APP);
            tab.awaitCard("lab", "Running");
            broker.putApp("lab", APP + "defaultTag: next");
            assertThat(tab.card("lab")).containsText("This app has been updated.");
            Browsers.screenshot(tab.page, "update");
        }
    }
}

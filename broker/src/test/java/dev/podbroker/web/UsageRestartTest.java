package dev.podbroker.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.podbroker.testing.Client;
import dev.podbroker.testing.HomeApp;
import dev.podbroker.testing.LocalBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UsageRestartTest {
    @Test
    void hoursSurviveARestartAndTheTimeBetweenIsNotCounted(@TempDir Path folder) throws IOException {
        String[] settings = {"--broker.auth=header", "--broker.admin=" + ConsoleSite.ADMIN};
        Instant launched;
        double before;
        try (LocalBroker broker = new LocalBroker(folder, settings)) {
            Client admin = broker.client().as(ConsoleSite.ADMIN);
            broker.putApp("web", HomeApp.spec() + "nodeTiers: [{name: dear, costPerHour: 3600}]\ndefaultTier: dear\n");
            launched = Instant.now();
            admin.run("web");
            before =
                    await().atMost(Duration.ofMinutes(1)).until(() -> secondsOn(admin, "dear"), seconds -> seconds > 0);
        }
        double atMost = Duration.between(launched, Instant.now()).toMillis() / 1000.0;
        Files.delete(folder.resolve("apps/web.yaml")); // Or it would run again.

        try (LocalBroker broker = new LocalBroker(folder, settings)) {
            Client admin = broker.client().as(ConsoleSite.ADMIN);
            await().atMost(Duration.ofMinutes(1))
                    .untilAsserted(() -> assertThat(secondsOn(admin, "dear")).isBetween(before, atMost));
        }
    }

    /** At a price of 3600, the cost is the time in seconds. */
    private static double secondsOn(Client admin, String tier) {
        return admin.get("/api/v1/admin/usage?tier=" + tier)
                .json()
                .at("/sum/cost")
                .asDouble();
    }
}

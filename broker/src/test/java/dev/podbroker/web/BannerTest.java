package dev.podbroker.web;

import static dev.podbroker.web.ConsoleSite.ADMIN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.banner.Banner;
import dev.podbroker.banner.Billboard;
import dev.podbroker.store.Json;
import dev.podbroker.testing.AuditLog;
import dev.podbroker.testing.Client;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BannerTest {
    private static final String SET = "/api/v1/admin/banner";
    private static final String GET = "/api/v1/banner";

    @Test
    void aBannerIsCheckedAuditedKeptFromStrangersAndOutlivesARestart(@TempDir Path folder) throws IOException {
        try (ConsoleSite site = new ConsoleSite(folder)) {
            String body =
                    "{\"message\": \"Down\\nat six\", \"level\": \"warning\", \"until\": \"2999-01-01T01:00:00+01:00\"}";
            assertThat(site.as("bob@example.com").send("PUT", SET, body).refusal())
                    .isEqualTo("403 NotAdmin");
            assertThat(site.admin.send("PUT", SET, body).status()).isEqualTo(200);
            Map.of(
                            Map.of("message", " "), "message",
                            Map.of("message", "a".repeat(501)), "message",
                            Map.of("message", "a", "level", "loud"), "level",
                            Map.of("message", "a", "until", "Friday"), "until",
                            Map.of("message", "a", "until", "2001-01-01T00:00:00Z"), "until")
                    .forEach((fields, field) -> assertThat(site.admin
                                    .send("PUT", SET, Json.text(fields))
                                    .field("field"))
                            .isEqualTo(field));

            AuditLog.of(site.broker).await("banner-set", "user", ADMIN, "message", "Down at six", "outcome", "done");
            assertThat(site.broker.client().get(GET).status()).isEqualTo(401);
            assertThat(site.broker.client().with("Accept", "text/html").get("/").body())
                    .doesNotContain("Down at six");
        }
        try (ConsoleSite site = new ConsoleSite(folder)) {
            Client bob = site.as("bob@example.com");
            assertThat(bob.get(GET).json().get("banner"))
                    .isEqualTo(Json.tree(
                            Map.of("message", "Down at six", "level", "warning", "until", "2999-01-01T00:00:00Z")));
            assertThat(bob.get("/").body()).contains("Down at six");

            site.broker.bean(Billboard.class).put(new Banner("Over", "info", Instant.EPOCH, null, null));
            assertThat(bob.get(GET).body()).doesNotContain("Over");

            site.admin.send("DELETE", SET, "");
            AuditLog.of(site.broker).await("banner-remove", "user", ADMIN, "outcome", "done");
            assertThat(site.broker.data().resolve("banner.json")).doesNotExist();
            assertThat(site.admin.get("/_broker/admin/new-app").refusal()).isEqualTo("403 EditorOff");
        }
    }
}

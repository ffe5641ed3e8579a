package dev.podbroker.audit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.podbroker.store.Json;
import java.io.IOException;
import java.io.StringWriter;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class AuditTest {
    private static final Clock NOON = Clock.fixed(Instant.parse("2030-01-31T12:00:00Z"), ZoneOffset.UTC);

    private final StringWriter written = new StringWriter();

    @Test
    void aUsersTextStaysInsideItsFieldAndItsLine() {
        String text = "a\"}\n{\"event\":\"forged\"}\u2028\033[2J";
        try (Audit audit = new Audit(written::write, NOON)) {
            audit.record(
                    new Event("share").with("group", text).with("absent", null).with("long", "x".repeat(5000)));
        }

        JsonNode line = Json.parse(written.toString(), JsonNode.class);
        assertThat(written.toString()).matches("[ -~]+\n").hasSizeLessThan(600);
        assertThat(line.propertyNames()).containsExactly("time", "log", "event", "group", "long");
        assertThat(line.path("group").asString()).isEqualTo(text);
    }

    @Test
    void aFloodOfRefusalsIsCountedAndCrowdsOutNothing() {
        try (Audit audit = new Audit(written::write, NOON)) {
            for (int i = 0; i < 20_000; i++) {
                audit.refusal(Event.refusal(421, "UnknownHost", null, null, "host" + i % 1000, "/"));
            }
            audit.record(new Event("launch"));
        }

        assertThat(written.toString().lines()).hasSize(502);
        assertThat(written.toString()).contains("\"launch\"", "\"refusals-not-listed\",\"count\":19500");
    }

    @Test
    void eventsThatCouldNotBeWrittenAreOwnedUpTo() {
        AtomicBoolean full = new AtomicBoolean(true);
        Audit.Sink disk = lines -> {
            if (full.getAndSet(false)) {
                throw new IOException("No space left on device");
            }
            written.append(lines);
        };

        try (Audit audit = new Audit(disk, NOON)) {
            audit.record(new Event("launch"));
            await().atMost(Duration.ofSeconds(30))
                    .until(() -> written.toString().contains("\"events-lost\",\"count\":1"));
        }
    }
}

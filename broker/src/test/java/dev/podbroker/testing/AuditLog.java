package dev.podbroker.testing;

import dev.podbroker.store.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.awaitility.Awaitility;
import tools.jackson.databind.JsonNode;

/** Reads the audit log of a broker in local mode. */
public record AuditLog(Path file) {

    public static AuditLog of(LocalBroker broker) {
        return new AuditLog(broker.data().resolve("audit.log"));
    }

    public String text() throws IOException {
        return Files.readString(file);
    }

    /** Waits for an event that has these fields, given as names and values. */
    public JsonNode await(String event, String... fields) {
        Predicate<JsonNode> wanted = line -> line.path("event").asString().equals(event)
                && IntStream.range(0, fields.length / 2)
                        .allMatch(i -> line.path(fields[2 * i]).asString("").equals(fields[2 * i + 1]));
        return Awaitility.await(event + " " + List.of(fields))
                .atMost(Duration.ofSeconds(30))
                .ignoreExceptions()
                .until(
                        () -> text().lines()
                                .map(line -> Json.parse(line, JsonNode.class))
                                .filter(wanted)
                                .findFirst(),
                        Optional::isPresent)
                .orElseThrow();
    }
}

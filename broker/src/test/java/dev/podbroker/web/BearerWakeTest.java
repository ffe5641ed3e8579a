package dev.podbroker.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.podbroker.testing.Client;
import dev.podbroker.testing.LocalBroker;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BearerWakeTest {

    @Test
    void aTokenAloneStartsTheSessionAndTheLaunchIsAuditedWithTheClientsAddress(@TempDir Path folder) throws Exception {
        Path audit = folder.resolve("audit.log");
        try (LocalBroker broker =
                new LocalBroker(folder, "--broker.audit-file=" + audit, "--broker.network.trusted-proxies=127.0.0.1")) {
            broker.putApp("echo", TargetEcho.spec());
            Client script = broker.client()
                    .with("Authorization", "Bearer " + broker.signInLink().split("token=", 2)[1])
                    .with("X-Forwarded-For", "192.0.2.1");

            Client.Reply reply = script.visit(script.session("echo").field("url") + "jobs?id=1");

            assertThat(reply.status()).as("%s", reply).isEqualTo(200);
            assertThat(reply.body()).endsWith("/jobs?id=1");
            await().atMost(Duration.ofMinutes(1))
                    .ignoreExceptions()
                    .untilAsserted(() -> assertThat(Files.readAllLines(audit))
                            .filteredOn(line -> line.contains("\"launch\""))
                            .singleElement()
                            .asString()
                            .contains("\"client\":\"192.0.2.1\"", "\"held\":true"));
        }
    }
}

package dev.podbroker.web;

import static dev.podbroker.web.Problems.assertProblem;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.gateway.HandOff;
import dev.podbroker.testing.Client;
import dev.podbroker.testing.Client.Reply;
import dev.podbroker.testing.LocalBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StoreOutageTest {
    @Test
    void aLaunchIsRefusedWith503WhileSigningInOnASessionsHostGoesOn(@TempDir Path folder) throws IOException {
        try (LocalBroker broker = new LocalBroker(folder, "--broker.auth=header")) {
            broker.putApp("stuck", SampleApps.STUCK);
            Client ada = broker.client().as("ada@example.com", "science");
            Path users = broker.data().resolve("users");
            Files.delete(users);
            Files.createSymbolicLink(users, folder.resolve("gone/users")); // Reads find nothing, and writes fail.

            Reply launch = assertProblem(ada.launch("stuck"), 503, "StoreUnavailable");
            Reply session = ada.session("stuck");
            Reply vouch = ada.get(HandOff.VOUCH_PATH + "?nonce=" + "0".repeat(32) + "&session=" + session.field("id"));

            assertThat(launch.header("Retry-After")).isNotNull();
            assertThat(session.field("phase")).isEqualTo("Stopped");
            assertThat(vouch.status()).isEqualTo(302);
        }
    }
}

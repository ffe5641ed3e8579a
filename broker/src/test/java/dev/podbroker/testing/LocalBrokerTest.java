package dev.podbroker.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalBrokerTest {
    @Test
    void oneServesOnWhenAnotherCloses(@TempDir Path folder) throws IOException {
        try (LocalBroker staying = new LocalBroker(folder.resolve("staying"), "--broker.auth=header")) {
            new LocalBroker(folder.resolve("going")).close();

            assertThat(staying.client()
                            .as("ada@example.com")
                            .get("/api/v1/apps")
                            .status())
                    .isEqualTo(200);
        }
    }
}

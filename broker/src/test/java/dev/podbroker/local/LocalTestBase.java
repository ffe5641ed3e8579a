package dev.podbroker.local;

import static dev.podbroker.testing.Waits.withinAMinute;

import dev.podbroker.contract.Launches;
import dev.podbroker.session.Backend;
import dev.podbroker.session.Instance;
import dev.podbroker.session.Launch;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test folders of its own, and closes the back ends that it opened. */
abstract class LocalTestBase {
    @TempDir
    Path root;

    LocalFixture local;

    @BeforeEach
    void makeFolders() throws IOException {
        local = new LocalFixture(root);
    }

    @AfterEach
    void closeBackends() {
        local.close();
    }

    /** Starts Ada's session of the app. */
    static Instance start(Backend backend, String app) {
        Launch launch = Launches.of(backend, app, LocalFixture.ADA, Map.of());
        backend.workloads().start(launch);
        return backend.instances().find(launch.key().id()).orElseThrow();
    }

    static Instance awaitEnd(Backend backend, Instance instance) {
        return withinAMinute()
                .until(() -> backend.instances().find(instance.sessionId()).orElseThrow(), now -> !now.alive());
    }

    static void stopAndAwait(Backend backend, Instance instance) {
        backend.workloads().stop(instance);
        withinAMinute()
                .until(() -> backend.instances().find(instance.sessionId()).isEmpty());
    }
}

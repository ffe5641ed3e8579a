package dev.podbroker.local;

import static dev.podbroker.testing.Waits.withinAMinute;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.podbroker.contract.Launches;
import dev.podbroker.session.Instance;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CountDownLatch;

/** Runs Ada's session of the app {@code notes} in a JVM of its own, which a test can signal. */
final class StandaloneBroker {
    private StandaloneBroker() {}

    /** Notes each state in the file {@code states}. Like a broker with requests to drain, it closes late: when its input ends. */
    public static void main(String[] args) throws Exception {
        Path root = Path.of(args[0]);
        LocalBackend backend = new LocalFixture(root).open();
        PrintStream states = new PrintStream(Files.newOutputStream(root.resolve("states")), true, UTF_8);
        backend.instances()
                .watch(id -> states.println(
                        backend.instances().find(id).map(Instance::state).orElse(null)));
        CountDownLatch inputEnded = new CountDownLatch(1);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            withinAMinute().until(() -> inputEnded.getCount() == 0);
            backend.close();
        }));
        backend.workloads().start(Launches.of(backend, "notes", LocalFixture.ADA, Map.of()));
        System.in.transferTo(OutputStream.nullOutputStream());
        inputEnded.countDown();
    }
}

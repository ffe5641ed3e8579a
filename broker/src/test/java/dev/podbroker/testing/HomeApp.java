package dev.podbroker.testing;

import dev.podbroker.catalog.Variables;
import dev.podbroker.store.Json;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;

/** An app that serves the files of its home, so that a test decides its answers by writing them. */
public final class HomeApp {
    private HomeApp() {}

    /** Its spec. At each start it writes its secret and the address of the pods' port to files of those names. */
    public static String spec() {
        String classes = Path.of(URI.create(HomeApp.class
                        .getProtectionDomain()
                        .getCodeSource()
                        .getLocation()
                        .toString()))
                .toString();
        List<String> command = List.of(
                "sh",
                "-c",
                "printf %s \"$BROKER_SECRET\" > secret; printf %s \"$BROKER_POD_API\" > pod-api;"
                        + " echo The app is open. > index.html; exec \"$@\"",
                "sh",
                Variables.literal(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString()),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                Variables.literal(classes),
                "dev.podbroker.local.HomeServer");
        return "container: {launchPath: index.html, command: " + Json.text(command) + "}\n";
    }

    public static Path home(LocalBroker broker, String sessionId) {
        return broker.data().resolve("homes").resolve(sessionId);
    }
}

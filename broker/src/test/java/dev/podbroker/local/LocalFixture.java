package dev.podbroker.local;

import static dev.podbroker.testing.Waits.withinAMinute;

import dev.podbroker.catalog.Variables;
import dev.podbroker.crds.AppContainer;
import dev.podbroker.crds.AppSpec;
import dev.podbroker.identity.User;
import dev.podbroker.session.SessionKey;
import dev.podbroker.settings.TurnSettings;
import dev.podbroker.store.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import tools.jackson.databind.node.ObjectNode;

/** An apps folder and a data folder, and the back ends that a test opens on them. */
final class LocalFixture implements AutoCloseable {
    static final String JAVA =
            Path.of(System.getProperty("java.home"), "bin", "java").toString();
    static final String POD_API = "http://127.0.0.1:8081";
    static final User ADA = User.of("ada@example.com");

    final Path apps;
    final Path data;
    private final List<LocalBackend> opened = new ArrayList<>();

    LocalFixture(Path root) throws IOException {
        this.apps = Files.createDirectories(root.resolve("apps"));
        this.data = root.resolve("data");
    }

    static AppSpec running(String... command) {
        AppSpec spec = new AppSpec();
        spec.container = new AppContainer();
        spec.container.command = List.of(command);
        return spec;
    }

    /** An app that runs the script as it is written. */
    static AppSpec script(String script) {
        return running("sh", "-c", Variables.literal(script));
    }

    /** JSON is YAML too. */
    Path putApp(String name, AppSpec spec) throws IOException {
        ObjectNode app = Json.object().put("apiVersion", "gcp.solutions/v1").put("kind", "BrokerAppConfig");
        app.putObject("metadata").put("name", name);
        app.set("spec", Json.tree(spec));
        return Files.writeString(Files.createDirectories(apps.resolve(name)).resolve("app.yaml"), app.toPrettyString());
    }

    LocalBackend open() {
        return ready(unstarted());
    }

    LocalBackend open(Map<String, String> environment, Duration stopGrace) {
        opened.add(new LocalBackend(
                apps, data, TurnSettings.OFF, () -> POD_API, Clock.systemUTC(), environment, stopGrace));
        return ready(opened.get(opened.size() - 1));
    }

    LocalBackend unstarted() {
        opened.add(new LocalBackend(apps, data, TurnSettings.OFF, () -> POD_API, Clock.systemUTC()));
        return opened.get(opened.size() - 1);
    }

    Path home(String app) {
        return data.resolve("homes").resolve(new SessionKey(app, ADA, null).id());
    }

    /** The lines of a file in Ada's home, once the app has written as many. */
    List<String> lines(String app, String file, int count) {
        return withinAMinute()
                .ignoreException(NoSuchFileException.class)
                .until(() -> Files.readAllLines(home(app).resolve(file)), lines -> lines.size() >= count);
    }

    /** The processes whose ids the app writes to the file {@code pids}. */
    List<ProcessHandle> processes(String app, int count) {
        return lines(app, "pids", count).stream()
                .map(pid -> ProcessHandle.of(Long.parseLong(pid)).orElseThrow())
                .toList();
    }

    @Override
    public void close() {
        opened.forEach(LocalBackend::close);
    }

    static LocalBackend ready(LocalBackend backend) {
        backend.start();
        backend.ready().orTimeout(1, TimeUnit.MINUTES).join();
        return backend;
    }
}

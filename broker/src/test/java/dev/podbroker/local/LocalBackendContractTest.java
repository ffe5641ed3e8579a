package dev.podbroker.local;

import dev.podbroker.catalog.Variables;
import dev.podbroker.contract.BackendContract;
import dev.podbroker.crds.AppSpec;
import dev.podbroker.session.Backend;
import dev.podbroker.store.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class LocalBackendContractTest extends BackendContract {
    private LocalFixture local;
    private Backend backend;
    private String serverClasses;

    @BeforeAll
    void open(@TempDir Path root) throws Exception {
        local = new LocalFixture(root);
        backend = local.open();
        serverClasses = Path.of(HomeServer.class
                        .getProtectionDomain()
                        .getCodeSource()
                        .getLocation()
                        .toURI())
                .toString();
    }

    @AfterAll
    void close() {
        local.close();
    }

    @Override
    protected Backend backend() {
        return backend;
    }

    @Override
    protected void putApp(String name, AppSpec spec) throws IOException {
        local.putApp(name, spec);
    }

    @Override
    protected void removeApp(String name) throws IOException {
        Files.deleteIfExists(local.apps.resolve(name).resolve("app.yaml"));
    }

    @Override
    protected void putRawSession(String name, ObjectNode resource) throws IOException {
        DurableFiles.write(sessionFile(name), resource.toString());
    }

    @Override
    protected JsonNode rawSession(String name) throws IOException {
        return Json.parse(Files.readString(sessionFile(name)), JsonNode.class);
    }

    @Override
    protected AppSpec servingHomeAfter(String script) {
        AppSpec spec = LocalFixture.running("sh", "-c", script + "\nexec \"$@\"", "sh");
        spec.container.args = Stream.of(LocalFixture.JAVA, "-cp", serverClasses, HomeServer.class.getName())
                .map(Variables::literal)
                .toList();
        return spec;
    }

    private Path sessionFile(String name) {
        return local.data.resolve("sessions").resolve(name + ".json");
    }
}

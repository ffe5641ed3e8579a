package dev.podbroker.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.podbroker.crds.BrokerAppUserConfig;
import dev.podbroker.crds.Phase;
import dev.podbroker.crds.SessionSpec;
import dev.podbroker.crds.SessionStatus;
import dev.podbroker.store.Json;
import dev.podbroker.store.StaleWriteException;
import dev.podbroker.store.StoreException;
import dev.podbroker.store.Stored;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class FileShelfTest {
    private static final Clock CLOCK = Clock.fixed(Instant.parse("2030-05-06T07:08:09.123Z"), ZoneOffset.UTC);

    @TempDir
    Path folder;

    @Test
    void writesAKubernetesResourceThatTheNextRunReadsAlike() throws IOException {
        SessionSpec spec = new SessionSpec();
        spec.user = "ada@example.com";
        Stored<SessionSpec, SessionStatus> created = open().create("one", spec);

        assertThat(folder.toFile().list()).containsExactly("one.json");
        assertThat(read("one"))
                .isEqualTo(Json.parse("""
                {"apiVersion": "gcp.solutions/v1", "kind": "BrokerAppUserConfig", "spec": {"user": "ada@example.com"},
                 "metadata": {"name": "one", "uid": "%s", "creationTimestamp": "2030-05-06T07:08:09Z",
                              "resourceVersion": "1", "generation": 1}}""".formatted(created.metadata().getUid()), JsonNode.class));
        assertThat(open().get("one").orElseThrow().metadata()).isEqualTo(created.metadata());
    }

    @Test
    void keepsUnknownFieldsAtEveryLevel() throws IOException {
        write("one", """
                {"later": [1], "metadata": {"later": "m"}, "spec": {"run": 1, "later": {"a": null}},
                 "status": {"phase": "Failed", "reason": "Crashed", "later": true}}""");
        FileShelf<SessionSpec, SessionStatus> shelf = open();
        SessionStatus status = new SessionStatus();
        status.phase = Phase.RUNNING;

        shelf.updateStatus(shelf.updateSpec(shelf.get("one").orElseThrow(), spec -> spec.run = 2L), status);

        JsonNode json = read("one");
        assertThat(json.at("/later")).hasToString("[1]");
        assertThat(json.at("/metadata/later").asString()).isEqualTo("m");
        assertThat(json.at("/spec")).hasToString("{\"run\":2,\"later\":{\"a\":null}}");
        assertThat(json.at("/status")).hasToString("{\"phase\":\"Running\",\"later\":true}");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "{\"spec\": {",
                "null",
                "[]",
                "{} {}",
                "{\"metadata\": 3}",
                "{\"metadata\": {\"generation\": \"x\"}}"
            })
    void aCorruptFileSpoilsOnlyItselfAndIsNeverOverwritten(String content) throws IOException {
        Path bad = write("bad", content);
        write("good", "{\"spec\": {}}");
        FileShelf<SessionSpec, SessionStatus> shelf = open();
        Stored<SessionSpec, SessionStatus> stored = shelf.get("bad").orElseThrow();

        assertThat(stored.fault()).contains(bad.toString());
        assertThat(shelf.get("good").orElseThrow().fault()).isNull();
        assertThatThrownBy(() -> shelf.create("bad", new SessionSpec()))
                .isExactlyInstanceOf(StoreException.class)
                .hasMessageContaining(bad.toString());
        assertThatThrownBy(() -> shelf.updateStatus(stored, new SessionStatus()))
                .isExactlyInstanceOf(StoreException.class);
        assertThat(bad).hasContent(content);

        write("bad", "{\"spec\": {\"run\": 4}}");
        shelf.refresh();
        assertThat(shelf.get("bad").orElseThrow().spec().run).isEqualTo(4);
    }

    @Test
    void aFileThatIsDamagedLaterKeepsItsLastGoodVersion() throws IOException {
        FileShelf<SessionSpec, SessionStatus> shelf = open();
        Stored<SessionSpec, SessionStatus> created = shelf.create("one", new SessionSpec());
        Path file = write("one", "{\"half");

        assertThatThrownBy(() -> shelf.annotate(created, "a", "b")).hasMessageContaining("Repair or remove it");
        shelf.refresh();

        assertThat(shelf.get("one")).containsSame(created);
        assertThat(file).hasContent("{\"half");
    }

    @Test
    void aSpecOfTheWrongShapeTakesAStatusButNoEdit() throws IOException {
        write("one", "{\"spec\": {\"run\": \"many\"}}");
        FileShelf<SessionSpec, SessionStatus> shelf = open();
        SessionStatus status = new SessionStatus();
        status.reason = "Invalid";

        Stored<SessionSpec, SessionStatus> stored =
                shelf.updateStatus(shelf.get("one").orElseThrow(), status);

        assertThatThrownBy(() -> shelf.updateSpec(stored, spec -> spec.run = 1L))
                .hasMessageContaining("spec.run");
        assertThat(read("one").at("/spec/run").asString()).isEqualTo("many");
        assertThat(read("one").at("/status/reason").asString()).isEqualTo("Invalid");
    }

    @Test
    void aRemovedFileIsAnnouncedAndItsOldVersionCannotTouchANewOne() throws IOException {
        FileShelf<SessionSpec, SessionStatus> shelf = open();
        Stored<SessionSpec, SessionStatus> old = shelf.create("one", new SessionSpec());
        List<String> heard = new ArrayList<>();
        shelf.watch(heard::add);
        shelf.refresh();
        Files.delete(folder.resolve("one.json"));
        shelf.refresh();
        assertThat(heard).containsExactly("one");
        assertThat(shelf.list()).isEmpty();

        shelf.create("one", new SessionSpec());

        assertThatThrownBy(() -> shelf.annotate(old, "a", "b")).isInstanceOf(StaleWriteException.class);
    }

    @Test
    void aFailedWriteChangesNothing() throws IOException {
        FileShelf<SessionSpec, SessionStatus> shelf = open();
        Stored<SessionSpec, SessionStatus> created = shelf.create("one", new SessionSpec());
        JsonNode before = read("one");

        assertThatThrownBy(() -> shelf.annotate(created, "a", "b".repeat(ResourceFile.LARGEST)))
                .hasMessageContaining("larger than");
        Files.createDirectories(folder.resolve(".one.json.tmp/in-the-way"));
        assertThatThrownBy(() -> shelf.annotate(created, "a", "b")).hasMessageContaining("cannot be written");

        assertThat(shelf.fetch("one")).containsSame(created);
        assertThat(read("one")).isEqualTo(before);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "a/b", "a/../b", "Upper", ".hidden", "line\n"})
    void refusesANameThatKubernetesWould(String name) throws IOException {
        FileShelf<SessionSpec, SessionStatus> shelf = open();

        assertThatThrownBy(() -> shelf.create(name, new SessionSpec())).hasMessageContaining("no valid name");
        assertThat(shelf.fetch(name)).isEmpty();
        assertThat(folder).isEmptyDirectory();
    }

    private FileShelf<SessionSpec, SessionStatus> open() throws IOException {
        FileShelf<SessionSpec, SessionStatus> shelf =
                new FileShelf<>(folder, BrokerAppUserConfig.class, SessionSpec.class, SessionStatus.class, CLOCK);
        shelf.refresh();
        return shelf;
    }

    private Path write(String name, String content) throws IOException {
        return Files.writeString(folder.resolve(name + ".json"), content);
    }

    private JsonNode read(String name) throws IOException {
        return Json.parse(Files.readString(folder.resolve(name + ".json")), JsonNode.class);
    }
}

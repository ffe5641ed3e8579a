package dev.podbroker.local;

import static dev.podbroker.local.LocalFixture.ready;
import static dev.podbroker.local.LocalFixture.script;
import static dev.podbroker.testing.Waits.withinAMinute;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.podbroker.crds.Phase;
import dev.podbroker.crds.SessionSpec;
import dev.podbroker.crds.UserSpec;
import dev.podbroker.identity.Keys;
import dev.podbroker.identity.UserRecords;
import dev.podbroker.session.Session;
import dev.podbroker.session.SessionKey;
import dev.podbroker.settings.SettingsException;
import dev.podbroker.store.StoreException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LocalBackendTest extends LocalTestBase {

    @Test
    void aMissingAppsFolderIsNamedAndNothingIsCreated() throws IOException {
        Files.delete(local.apps);

        assertThatThrownBy(local::open)
                .isInstanceOf(SettingsException.class)
                .hasMessageContainingAll(local.apps.toString(), "--apps");
        assertThat(local.data).doesNotExist();
    }

    @Test
    void aDataFolderThatCannotBeMadeIsNamed() throws IOException {
        Files.writeString(local.data, "a file");

        assertThatThrownBy(local::open)
                .isInstanceOf(SettingsException.class)
                .hasMessageContainingAll(local.data + " is in the way", "--data");
    }

    @Test
    void nobodyHearsOfReadinessBeforeOneWhoAskedEarlier() {
        LocalBackend backend = local.unstarted();
        CompletableFuture<Void> gateways = backend.ready();
        CompletableFuture<Boolean> greeting = backend.ready().thenApply(ready -> gateways.isDone());

        backend.start();

        assertThat(greeting).succeedsWithin(Duration.ofMinutes(1)).isEqualTo(true);
    }

    @Test
    void aDataFolderServesOneBrokerAtATime() {
        LocalBackend first = local.open();
        assertThatThrownBy(local::open)
                .isInstanceOf(SettingsException.class)
                .hasMessageContaining("in use by another broker");

        first.close();

        assertThat(local.open().store().synced()).isTrue();
        assertThatThrownBy(() -> first.store().users().create("late", new UserSpec()))
                .isInstanceOf(StoreException.class);
    }

    @Test
    void keysAreMadeOnceAndOnlyTheOwnerCanReadThem() throws IOException {
        Files.setPosixFilePermissions(Files.createDirectory(local.data), PosixFilePermissions.fromString("rwxr-xr-x"));
        LocalBackend first = local.open();
        String secret = first.keys().keys().instanceSecret("a", "b");
        first.close();

        assertThat(local.open().keys().keys().instanceSecret("a", "b")).isEqualTo(secret);
        assertThat(permissionsOf(local.data)).isEqualTo("rwx------");
        assertThat(permissionsOf(local.data.resolve("keys.json"))).isEqualTo("rw-------");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "null", "[]", "{\"signing-keys\": \"short\"}", "{\"signing-keys\": sesame"})
    void damagedKeysAreNeitherReplacedNorQuoted(String content) throws IOException {
        Path keys = Files.writeString(Files.createDirectory(local.data).resolve("keys.json"), content);

        assertThatThrownBy(local::open)
                .isInstanceOf(SettingsException.class)
                .hasMessageContaining(keys.toString())
                .hasMessageNotContaining("sesame");
        assertThat(keys).hasContent(content);

        Files.delete(keys);
        assertThat(local.open().keys().keys().signing()).hasSize(1);
    }

    @Test
    void aSharedFolderThatServesAnotherPurposeIsLeftAsItIs() throws IOException {
        Files.setPosixFilePermissions(Files.createDirectory(local.data), PosixFilePermissions.fromString("rwxr-xr-x"));
        Files.writeString(local.data.resolve("thesis.tex"), "");

        assertThatThrownBy(local::open).isInstanceOf(SettingsException.class).hasMessageContaining("holds other files");
        assertThat(permissionsOf(local.data)).isEqualTo("rwxr-xr-x");
        assertThat(local.data.toFile().list()).containsExactly("thesis.tex");
    }

    @Test
    void earlyWatchersHearOfEverythingBeforeAnyoneLeads() throws IOException {
        local.putApp("notes", script("true"));
        try (LocalBackend earlier = local.open()) {
            earlier.store().sessions().create("kept", new SessionSpec());
        }
        LocalBackend backend = local.unstarted();
        List<String> events = new CopyOnWriteArrayList<>();
        backend.store().apps().watch(events::add);
        backend.store().sessions().watch(events::add);
        backend.campaign(() -> {
            events.add("lead");
            return () -> events.add("resign");
        });
        backend.campaign(() -> () -> events.add("called off")).close();
        assertThat(backend.store().synced()).isFalse();
        assertThat(backend.instances().synced()).isFalse();

        ready(backend);
        withinAMinute().until(() -> events.contains("lead"));
        backend.close();

        assertThat(events).containsExactly("notes", "kept", "lead", "resign");
    }

    /** A new format gets a new fixture beside this one, which stays as it is. */
    @Test
    void opensTheDataOfTheFirstRelease() throws Exception {
        Path fixture = Path.of(getClass().getResource("/local/data-0.1").toURI());
        try (Stream<Path> files = Files.walk(fixture)) {
            for (Path file : files.toList()) {
                Files.copy(file, local.data.resolve(fixture.relativize(file)));
            }
        }
        local.putApp("sketchpad", script("cp picture.txt seen; exec sleep 600"));

        LocalBackend backend = local.open();

        String id = new SessionKey("sketchpad", LocalFixture.ADA, null).id();
        Session session =
                backend.store().sessions().get(id).flatMap(Session::of).orElseThrow();
        assertThat(session.wanted()).isTrue();
        assertThat(session.observed()).isTrue();
        assertThat(session.phase()).isEqualTo(Phase.SLEEPING);
        assertThat(session.choices().params()).isEqualTo(Map.of("theme", "dark"));
        assertThat(session.activeAt()).contains(Instant.parse("2026-12-01T09:30:00Z"));
        assertThat(session.stored().metadata().getUid()).isEqualTo("5b0c7f0e-3a52-4c0b-9d55-0e6f1f6f8a11");
        assertThat(backend.store()
                        .sessions()
                        .updateSpec(session.stored(), spec -> spec.run = 3L)
                        .generation())
                .isEqualTo(4);
        assertThat(new UserRecords(backend.store()).account(LocalFixture.ADA).groups())
                .containsExactly("science");
        Keys keys = Keys.parse(Map.of("instance-key", "1".repeat(64), "signing-keys", "2".repeat(64)));
        assertThat(backend.keys().keys().instanceSecret(id, "nonce")).isEqualTo(keys.instanceSecret(id, "nonce"));
        assertThat(local.data.resolve("processes")).isEmptyDirectory();
        start(backend, "sketchpad");
        assertThat(local.lines("sketchpad", "seen", 1)).containsExactly("a drawing");
    }

    private static String permissionsOf(Path path) throws IOException {
        return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
    }
}

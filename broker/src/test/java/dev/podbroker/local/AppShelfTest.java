package dev.podbroker.local;

import static dev.podbroker.local.AppsFolderTest.app;
import static dev.podbroker.testing.Waits.withinAMinute;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.podbroker.crds.AppSpec;
import dev.podbroker.crds.AppStatus;
import dev.podbroker.store.Shelf;
import dev.podbroker.store.Store;
import dev.podbroker.store.StoreException;
import dev.podbroker.store.Stored;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class AppShelfTest extends LocalTestBase {

    @Test
    void onlyAChangeOfSpecRaisesTheGeneration() throws IOException {
        Path file = Files.writeString(local.apps.resolve("notes.yaml"), app("notes", "Notes"));
        Shelf<AppSpec, AppStatus> apps = local.open().store().apps();
        Stored<AppSpec, AppStatus> first = apps.annotate(apps.get("notes").orElseThrow(), "a", "b");

        Files.writeString(file, "# a comment\n" + app("notes", "Notes"));
        assertThat(apps.fetch("notes")).containsSame(first);

        Files.writeString(file, app("notes", "Notes").replace("{name: notes}", "{name: notes, labels: {team: ml}}"));
        Stored<AppSpec, AppStatus> labelled = withinAMinute()
                .until(
                        () -> apps.get("notes").orElseThrow(),
                        app -> app.metadata().getLabels().containsKey("team"));
        assertThat(labelled.generation()).isEqualTo(1);
        assertThat(labelled.metadata().getUid()).isEqualTo(first.metadata().getUid());
        assertThat(labelled.metadata().getResourceVersion())
                .isNotEqualTo(first.metadata().getResourceVersion());
    }

    @Test
    void writingASpecIsRefusedWithWhereToEditIt() throws IOException {
        Files.writeString(local.apps.resolve("notes.yaml"), app("notes", "Notes"));
        Shelf<AppSpec, AppStatus> apps = local.open().store().apps();

        assertThatThrownBy(() -> apps.create("other", new AppSpec())).isExactlyInstanceOf(StoreException.class);
        assertThatThrownBy(() -> apps.updateSpec(apps.get("notes").orElseThrow(), spec -> spec.disabled = true))
                .isExactlyInstanceOf(StoreException.class)
                .hasMessageContaining(local.apps.toString());
    }

    @Test
    void followsAConfigMap() throws IOException {
        String configMap = "{apiVersion: v1, kind: ConfigMap, metadata: {name: staff}, data: {users: %s}}";
        Path file = Files.writeString(local.apps.resolve("staff.yml"), configMap.formatted("ada"));
        Store store = local.open().store();
        List<Optional<Map<String, String>>> heard = new CopyOnWriteArrayList<>();
        store.watchConfigMaps(name -> heard.add(store.configMap(name)));
        Map<String, String> first = store.configMap("staff").orElseThrow();
        assertThat(first).isEqualTo(Map.of("users", "ada"));

        Files.writeString(file, configMap.formatted("ada") + "\n---\n" + app("notes", "Notes"));
        withinAMinute().until(() -> store.apps().get("notes").isPresent());
        assertThat(store.configMap("staff")).containsSame(first);

        Files.writeString(file, configMap.formatted("grace"));
        withinAMinute().until(() -> heard.size() == 1);
        Files.delete(file);
        withinAMinute().until(() -> heard.size() == 2);
        assertThat(heard).isEqualTo(List.of(Optional.of(Map.of("users", "grace")), Optional.empty()));
    }
}

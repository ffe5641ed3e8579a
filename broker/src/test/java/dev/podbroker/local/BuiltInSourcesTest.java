package dev.podbroker.local;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.podbroker.appfile.AppText;
import dev.podbroker.editor.AppSource;
import dev.podbroker.editor.AppSources;
import dev.podbroker.settings.TurnSettings;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.context.properties.bind.Binder;

class BuiltInSourcesTest {
    @Test
    void builtInAppsAreShownAndNeverWritten(@TempDir Path data) {
        String yaml = "{apiVersion: gcp.solutions/v1, kind: BrokerAppConfig, metadata: {name: %s}, spec: {}}";
        Path apps = BuiltInFolder.unpack(
                new TreeMap<>(Map.of("a.yaml", yaml.formatted("a").getBytes(UTF_8))), data);
        TurnSettings turn = new Binder(List.of()).bindOrCreate("turn", TurnSettings.class);

        try (LocalBackend backend = new LocalBackend(apps, data, turn, () -> "", Clock.systemUTC())) {
            AppSources sources = backend.sources();
            AppSource shown = sources.read("a");

            assertThatThrownBy(() -> sources.replace(AppText.read(shown.yaml()).app(), "", shown.version()))
                    .hasMessageContaining("built-in apps");
            assertThatThrownBy(() ->
                            sources.create(AppText.read(yaml.formatted("b")).app(), ""))
                    .hasMessageContaining("name that with --apps");
        }
    }
}

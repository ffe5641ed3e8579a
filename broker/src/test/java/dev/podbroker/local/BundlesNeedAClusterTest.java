package dev.podbroker.local;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.catalog.Cause;
import dev.podbroker.testing.Samples;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BundlesNeedAClusterTest {

    @Test
    void localModeSaysThatItCannotRunABundle(@TempDir Path folder) {
        Cause why = Program.whyUnfit(Samples.app("bundle: {configMapRef: {name: b}}"), folder, Map.of())
                .orElseThrow();

        assertThat(why.reason()).isEqualTo("NeedsCluster");
        assertThat(why.message()).contains("bundle");
    }
}

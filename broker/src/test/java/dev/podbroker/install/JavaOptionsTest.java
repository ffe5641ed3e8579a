package dev.podbroker.install;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.testing.ToolRun;
import java.util.List;
import org.junit.jupiter.api.Test;

class JavaOptionsTest {
    @Test
    void optionsThatTheJvmRefusesBesideTheAotCacheAreReworded() {
        String rendered = ToolRun.chartTemplates(
                List.of("deployments.yaml", "install-job.yaml"),
                "broker",
                "javaOptions=-Xss1m -Xshare:off,installJob.javaOptions=-Xshare:auto");

        assertThat(rendered)
                .contains("\"-Xss1m -XX:AOTMode=off\"", "\"-XX:TieredStopAtLevel=1\"")
                .doesNotContain("-Xshare");
    }
}

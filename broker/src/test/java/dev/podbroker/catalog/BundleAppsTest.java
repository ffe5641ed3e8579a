package dev.podbroker.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.store.Json;
import dev.podbroker.testing.Samples;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class BundleAppsTest {
    private static final String BUNDLE = "bundle: {configMapRef: {name: b}}\nserviceName: desk\n";

    @Test
    void aBundleSleepsOnlyIfItAsksTo() {
        assertThat(Samples.app(BUNDLE).idleTimeout()).isEmpty();
        assertThat(Samples.app(BUNDLE + "idle: {timeout: 5m}").idleTimeout()).hasValue(Duration.ofMinutes(5));
    }

    @Test
    void whatItsTemplatesAreGivenIsPartOfItsRevisionAndIsRolledBack() {
        App first = Samples.app(BUNDLE + "appParams: [{name: a, default: one}]");
        App second = Samples.app(BUNDLE + "appParams: [{name: a, default: two}]");

        assertThat(second.revision()).isNotEqualTo(first.revision());
        assertThat(Json.tree(Snapshots.restore(second.spec(), Snapshots.of(first.spec()))))
                .isEqualTo(Json.tree(first.spec()));
    }
}

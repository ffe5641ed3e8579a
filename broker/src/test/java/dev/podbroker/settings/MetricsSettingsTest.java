package dev.podbroker.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MetricsSettingsTest {
    private static final String FILE = "broker: {metrics: {port: 9090, secret: pod-broker-metrics-tls}}";

    @Test
    void anEmptyFlagWithdrawsTheSecretThatAFileNames() {
        assertThat(read(Map.of()).secure()).isTrue();
        assertThat(read(Map.of("broker.metrics.secret", "")).secure()).isFalse();
        assertThat(read(Map.of("broker.metrics.secret", "", "broker.metrics.cert-dir", "/certs")))
                .isEqualTo(new MetricsSettings(9090, null, "/certs"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"0", "65536"})
    void aPortOutOfRangeIsNamed(String port) {
        assertThatThrownBy(() -> read(Map.of("broker.metrics.port", port)))
                .hasMessage("broker.metrics.port must be between 1 and 65535, not " + port);
    }

    private static MetricsSettings read(Map<String, String> flags) {
        return InstalledSettings.read(FILE, flags).metrics();
    }
}

package dev.podbroker.settings;

import org.jspecify.annotations.Nullable;

/**
 * The port on which Prometheus reads the broker's metrics.
 *
 * @param port null for none
 * @param tls the certificate to serve; null for plain HTTP
 */
public record MetricsSettings(@Nullable Integer port, TlsSettings.@Nullable PemFiles tls) {

    public MetricsSettings {
        SettingsException.require(
                port == null || (port >= 1 && port <= 65535),
                "broker.metrics.port must be between 1 and 65535, not " + port);
        SettingsException.require(tls == null || port != null, "broker.metrics.tls needs broker.metrics.port");
    }
}

package dev.podbroker.settings;

import org.jspecify.annotations.Nullable;

/**
 * The port on which Prometheus reads the broker's metrics. With no certificate, it speaks plain HTTP.
 *
 * @param port null for none
 * @param secret a Secret with its certificate, which need not exist yet
 * @param certDir a folder with {@code tls.crt} and {@code tls.key}, in place of the Secret
 */
public record MetricsSettings(
        @Nullable Integer port,
        @Nullable String secret,
        @Nullable String certDir) {

    public MetricsSettings {
        secret = secret == null || secret.isEmpty() ? null : secret;
        certDir = certDir == null || certDir.isEmpty() ? null : certDir;
        SettingsException.requirePort("broker.metrics.port", port);
        SettingsException.require(
                secret == null || certDir == null,
                "give only one of broker.metrics.secret and broker.metrics.cert-dir");
    }

    public boolean secure() {
        return secret != null || certDir != null;
    }
}

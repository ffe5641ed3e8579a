package dev.podbroker.settings;

import static dev.podbroker.settings.SettingsException.require;

import org.jspecify.annotations.Nullable;

/**
 * The admission webhook, which every controller serves.
 *
 * @param port with none, there is no webhook
 * @param secret a Secret with its certificate, which need not exist yet
 * @param certDir a folder with {@code tls.crt} and {@code tls.key}, in place of the Secret
 */
public record WebhookSettings(
        @Nullable Integer port,
        @Nullable String secret,
        @Nullable String certDir) {

    public WebhookSettings {
        secret = secret == null || secret.isEmpty() ? null : secret;
        certDir = certDir == null || certDir.isEmpty() ? null : certDir;
        SettingsException.requirePort("broker.webhook.port", port);
        require(
                port == null || (secret == null) != (certDir == null),
                "broker.webhook.port needs one of broker.webhook.secret and broker.webhook.cert-dir");
    }
}

package dev.podbroker.settings;

import java.util.List;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The certificates with which a gateway ends TLS itself. With none, it speaks plain HTTP only.
 *
 * @param secrets Secrets in the broker's namespace, each with {@code tls.crt} and {@code tls.key}
 */
public record TlsSettings(
        @DefaultValue List<String> secrets,
        @DefaultValue List<PemFiles> files,
        @DefaultValue TlsProfileSettings profile) {

    /** The paths of a certificate chain and of its key, which may be one file. */
    public record PemFiles(String certificate, String key) {
        public PemFiles {
            if (certificate == null || key == null) {
                throw new SettingsException("each of broker.tls.files needs both a certificate and a key");
            }
        }
    }

    public boolean enabled() {
        return !secrets.isEmpty() || !files.isEmpty();
    }
}

package dev.podbroker.server;

import dev.podbroker.certs.CertificateSource;
import dev.podbroker.gateway.Reception;
import dev.podbroker.quota.Quotas;
import dev.podbroker.session.Backend;
import dev.podbroker.settings.Addresses;
import dev.podbroker.settings.BrokerSettings;
import dev.podbroker.settings.SettingsException;
import dev.podbroker.settings.TlsSettings;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Turns the network and TLS settings into what receives connections. */
final class Receptions {
    private Receptions() {}

    /** A process that is only a controller reads no certificate, so both roles can share their settings. */
    static Reception of(
            BrokerSettings settings, Addresses addresses, Backend backend, Quotas quotas, ListenerTls listeners) {
        TlsSettings tls = settings.tls();
        if (!tls.enabled() || !settings.runs(BrokerSettings.Role.GATEWAY)) {
            return new Reception(addresses, settings.network(), quotas, null);
        }
        if (!addresses.secure()) {
            throw new SettingsException("broker.tls needs a --url that begins with https://");
        }
        List<CertificateSource> sources = Stream.concat(
                        tls.secrets().stream()
                                .map(name -> CertificateSource.ofSecret("broker.tls.secrets", name, backend::secret)),
                        tls.files().stream()
                                .map(files ->
                                        CertificateSource.ofFiles(Path.of(files.certificate()), Path.of(files.key()))))
                .toList();
        return new Reception(addresses, settings.network(), quotas, listeners.require(sources));
    }
}

package dev.podbroker.server;

import static java.util.Objects.requireNonNull;

import dev.podbroker.certs.CertificateSource;
import dev.podbroker.certs.Certificates;
import dev.podbroker.certs.CurrentProfile;
import dev.podbroker.certs.Expiries;
import dev.podbroker.session.Backend;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives each listener its certificates, under the one profile. Call it before the back end starts. */
final class ListenerTls {
    private final Backend backend;
    private final CurrentProfile profile;
    private final Expiries expiries;
    private final Clock clock;

    ListenerTls(Backend backend, CurrentProfile profile, Expiries expiries, Clock clock) {
        this.backend = backend;
        this.profile = profile;
        this.expiries = expiries;
        this.clock = clock;
    }

    /**
     * Follows a Secret or else a folder, either of which may be absent at first.
     *
     * @param setting the one that names the Secret, for messages
     */
    Certificates open(String setting, @Nullable String secret, @Nullable String folder) {
        CertificateSource source = secret != null
                ? CertificateSource.ofSecret(setting, secret, backend::secret)
                : CertificateSource.ofFiles(Path.of(requireNonNull(folder), "tls.crt"), Path.of(folder, "tls.key"));
        return tracked(Certificates.awaiting(source, profile, clock));
    }

    /** Follows sources of which one at least must serve now. */
    Certificates require(List<CertificateSource> sources) {
        return tracked(Certificates.of(sources, profile, clock));
    }

    private Certificates tracked(Certificates certificates) {
        expiries.add(certificates::expiries);
        return certificates;
    }
}

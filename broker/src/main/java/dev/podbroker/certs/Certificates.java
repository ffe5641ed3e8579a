package dev.podbroker.certs;

import dev.podbroker.settings.SettingsException;
import io.netty.handler.ssl.SslContext;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The last good certificate of each source. A renewal reaches new connections, and open ones keep what they have. */
public final class Certificates implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(Certificates.class);

    /** Polled, since no file watch follows the links by which the kubelet and certbot swap files. */
    private static final long POLL_SECONDS = 2;

    private final Clock clock;
    private final List<Slot> slots = new ArrayList<>();
    private final ScheduledExecutorService poller =
            Executors.newSingleThreadScheduledExecutor(new DefaultThreadFactory("certificates", true));

    /**
     * Reads at least one source, and keeps reading until it is closed.
     *
     * @throws SettingsException if any of them cannot serve
     */
    public Certificates(List<CertificateSource> sources, Clock clock) {
        this.clock = clock;
        for (CertificateSource source : sources) {
            try {
                slots.add(new Slot(source, ServerCertificate.of(source.reader().get(), clock.instant())));
            } catch (RuntimeException e) {
                throw new SettingsException("TLS cannot use " + source.name() + ": " + e.getMessage());
            }
        }
        var unused = poller.scheduleWithFixedDelay(this::renew, POLL_SECONDS, POLL_SECONDS, TimeUnit.SECONDS);
    }

    /** A client that names no host, or an unknown one, gets the first source's certificate. */
    public SslContext contextFor(@Nullable String host) {
        ServerCertificate named = host == null ? null : find(host);
        return (named == null ? slots.get(0).current : named).context();
    }

    public boolean covers(String host) {
        return find(host) != null;
    }

    @Override
    public void close() {
        poller.shutdown();
    }

    synchronized void renew() {
        slots.forEach(slot -> slot.renew(clock.instant()));
    }

    /** The very name beats a wildcard, which stands for one label. */
    private @Nullable ServerCertificate find(String host) {
        String name = host.toLowerCase(Locale.ROOT);
        ServerCertificate exact = firstWith(name);
        int dot = name.indexOf('.');
        return exact != null || dot < 1 ? exact : firstWith("*" + name.substring(dot));
    }

    private @Nullable ServerCertificate firstWith(String name) {
        for (Slot slot : slots) {
            ServerCertificate certificate = slot.current;
            if (certificate.names().contains(name)) {
                return certificate;
            }
        }
        return null;
    }

    private static final class Slot {
        private final CertificateSource source;
        private volatile ServerCertificate current;
        private String lastFault = "";

        Slot(CertificateSource source, ServerCertificate first) {
            this.source = source;
            this.current = first;
        }

        void renew(Instant now) {
            try {
                CertificateSource.Pem pem = source.reader().get();
                if (!pem.equals(current.pem()) || now.isAfter(current.expires())) {
                    current = ServerCertificate.of(pem, now);
                    log.info("Took up {} for {}, valid until {}", source.name(), current.names(), current.expires());
                }
                lastFault = "";
            } catch (RuntimeException e) {
                String fault = String.valueOf(e.getMessage());
                if (!fault.equals(lastFault)) {
                    log.error(
                            "TLS cannot use {}: {}. The last good certificate stays, which is valid until {}",
                            source.name(),
                            fault,
                            current.expires());
                }
                lastFault = fault;
            }
        }
    }
}

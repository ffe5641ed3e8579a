package dev.podbroker.certs;

import static java.util.Objects.requireNonNull;

import dev.podbroker.settings.SettingsException;
import io.netty.channel.Channel;
import io.netty.handler.ssl.SslContext;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.time.Clock;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The last good certificate of each source. A renewal reaches new connections, and open ones keep what they have. */
public final class Certificates implements AutoCloseable {
    /** Polled, since no file watch follows the links by which the kubelet and certbot swap files. */
    static final long POLL_SECONDS = 2;

    private static final Logger log = LoggerFactory.getLogger(Certificates.class);

    private final Supplier<TlsProfile> profile;
    private final Clock clock;
    private final List<Slot> slots;
    private final ScheduledExecutorService poller =
            Executors.newSingleThreadScheduledExecutor(new DefaultThreadFactory("certificates", true));

    private Certificates(List<CertificateSource> sources, Supplier<TlsProfile> profile, Clock clock) {
        this.profile = profile;
        this.clock = clock;
        this.slots = sources.stream().map(Slot::new).toList();
        slots.forEach(slot -> slot.read(profile, clock.instant()));
    }

    /**
     * Reads at least one source, and keeps reading until it is closed. One that cannot serve is left out until it can.
     *
     * @throws SettingsException if none can serve
     */
    public static Certificates of(List<CertificateSource> sources, Supplier<TlsProfile> profile, Clock clock) {
        Certificates certificates = new Certificates(sources, profile, clock);
        if (certificates.first(any -> true) == null) {
            certificates.close();
            throw new SettingsException(
                    certificates.slots.stream().map(slot -> slot.fault).collect(Collectors.joining("; ")));
        }
        return certificates.follow();
    }

    /** For a listener whose certificate may be issued only after the process has started. */
    public static Certificates awaiting(CertificateSource source, Supplier<TlsProfile> profile, Clock clock) {
        return new Certificates(List.of(source), profile, clock).follow();
    }

    /** A client that names no host, or an unknown one, gets the first certificate. There must be one. */
    public SslContext contextFor(@Nullable String host) {
        ServerCertificate named = host == null ? null : find(host);
        return requireNonNull(named == null ? first(any -> true) : named).context();
    }

    /** Makes a new connection speak TLS alone, with the first certificate, or closes it if there is none yet. */
    public void secure(Channel channel) {
        ServerCertificate certificate = first(any -> true);
        if (certificate == null) {
            var unused = channel.close();
        } else {
            channel.pipeline().addFirst(certificate.context().newHandler(channel.alloc()));
        }
    }

    public boolean covers(String host) {
        return find(host) != null;
    }

    /** Of those that are served, by the name of the source. */
    public Map<String, Instant> expiries() {
        Map<String, Instant> expiries = new HashMap<>();
        for (Slot slot : slots) {
            ServerCertificate certificate = slot.current;
            if (certificate != null) {
                expiries.put(slot.source.name(), certificate.expires());
            }
        }
        return expiries;
    }

    @Override
    public void close() {
        poller.shutdown();
    }

    synchronized void renew() {
        for (Slot slot : slots) {
            slot.read(profile, clock.instant());
            slot.report();
        }
    }

    private Certificates follow() {
        slots.forEach(Slot::report);
        var unused = poller.scheduleWithFixedDelay(this::renew, POLL_SECONDS, POLL_SECONDS, TimeUnit.SECONDS);
        return this;
    }

    /** The very name beats a wildcard, which stands for one label. */
    private @Nullable ServerCertificate find(String host) {
        String name = host.toLowerCase(Locale.ROOT);
        ServerCertificate exact = firstWith(name);
        int dot = name.indexOf('.');
        return exact != null || dot < 1 ? exact : firstWith("*" + name.substring(dot));
    }

    private @Nullable ServerCertificate firstWith(String name) {
        return first(certificate -> certificate.names().contains(name));
    }

    private @Nullable ServerCertificate first(Predicate<ServerCertificate> wanted) {
        for (Slot slot : slots) {
            ServerCertificate certificate = slot.current;
            if (certificate != null && wanted.test(certificate)) {
                return certificate;
            }
        }
        return null;
    }

    private static final class Slot {
        private final CertificateSource source;
        private volatile @Nullable ServerCertificate current;
        private String fault = "";
        private String reported = "";

        Slot(CertificateSource source) {
            this.source = source;
        }

        void read(Supplier<TlsProfile> profile, Instant now) {
            ServerCertificate before = current;
            try {
                CertificateSource.Pem pem = source.reader().get();
                if (before == null || !pem.equals(before.pem()) || now.isAfter(before.expires())) {
                    ServerCertificate read = ServerCertificate.of(pem, profile, now);
                    current = read;
                    log.info("Took up {} for {}, valid until {}", source.name(), read.names(), read.expires());
                }
                fault = "";
            } catch (RuntimeException e) {
                fault = "TLS cannot use " + source.name() + ": " + e.getMessage();
            }
        }

        void report() {
            ServerCertificate kept = current;
            if (!fault.isEmpty() && !fault.equals(reported)) {
                if (kept == null) {
                    log.warn("{}. It is taken up as soon as it can serve", fault);
                } else {
                    log.error("{}. The last good certificate stays, which is valid until {}", fault, kept.expires());
                }
            }
            reported = fault;
        }
    }
}

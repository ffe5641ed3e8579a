package dev.podbroker.server;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.catalog.Catalog;
import dev.podbroker.certs.Certificates;
import dev.podbroker.certs.Expiries;
import dev.podbroker.controller.Herald;
import dev.podbroker.gateway.Reception;
import dev.podbroker.metrics.Census;
import dev.podbroker.metrics.GatewayMetrics;
import dev.podbroker.metrics.LaunchMetrics;
import dev.podbroker.metrics.Meters;
import dev.podbroker.metrics.MetricsPort;
import dev.podbroker.metrics.WorkMetrics;
import dev.podbroker.quota.Quotas;
import dev.podbroker.session.Backend;
import dev.podbroker.session.Notices;
import dev.podbroker.session.RestartTurns;
import dev.podbroker.session.SessionIndex;
import dev.podbroker.settings.BrokerSettings;
import dev.podbroker.settings.MetricsSettings;
import dev.podbroker.settings.SettingsException;
import dev.podbroker.store.Subscription;
import dev.podbroker.work.FileChanges;
import dev.podbroker.work.WorkQueue;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.Locale;
import java.util.function.Supplier;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.DependsOn;

/** What those who run the broker get: metrics, Events, and restarts when a file changes. */
@Configuration(proxyBeanMethods = false)
class OperationsConfiguration {
    /** Besides its drain, for a replica to start again. It covers the kubelet's longest pause between restarts. */
    private static final Duration TIME_TO_RETURN = Duration.ofMinutes(10);

    @Bean
    Meters meters() {
        return new Meters();
    }

    @Bean
    Oversight oversight(
            BrokerSettings settings, Meters meters, Backend backend, Catalog catalog, SessionIndex index, Clock clock) {
        Notices notices = backend.notices(clock);
        Supplier<Subscription> herald = () -> new Herald(backend.store(), notices);
        if (settings.metrics().port() == null || !settings.runs(BrokerSettings.Role.CONTROLLER)) {
            return new Oversight(WorkQueue::new, herald);
        }
        meters.total(
                "events_dropped", "Kubernetes Events that were left out.", out -> out.call((double) notices.dropped()));
        Census census = new Census(meters, catalog, index, backend.instances(), clock);
        LaunchMetrics launches = new LaunchMetrics(meters, catalog, index, backend.instances(), clock);
        return new Oversight(
                new WorkMetrics(meters), () -> herald.get().and(launches.lead()).and(census.lead()));
    }

    @Bean
    Restarter restarter(
            BrokerSettings settings,
            Backend backend,
            CoreConfiguration.ListenAddress listen,
            Reception reception,
            Clock clock) {
        RestartTurns.Replica replica = new RestartTurns.Replica(
                settings.runs(BrokerSettings.Role.GATEWAY) ? "gateway" : "controller",
                settings.terminateOnFiles().isEmpty() ? "" : hostName(),
                listen.port(),
                settings.shutdown().total().plus(TIME_TO_RETURN));
        Restarter restarter = new Restarter(
                new FileChanges(
                        settings.terminateOnFiles().stream().map(Path::of).toList()),
                backend.restartTurns(replica, clock),
                () -> serves(backend, reception));
        if (!settings.terminateOnFiles().isEmpty()) {
            restarter.start();
        }
        return restarter;
    }

    /** It closes after the drain, so that the drain can be watched. */
    @Bean
    @DependsOn("oversight")
    AutoCloseable metricsPort(
            BrokerSettings settings,
            Meters meters,
            Backend backend,
            Reception reception,
            Quotas quotas,
            Restarter restarter,
            ListenerTls tls,
            Expiries expiries) {
        Integer port = settings.metrics().port();
        if (port == null) {
            return () -> {};
        }
        String version = requireNonNullElse(getClass().getPackage().getImplementationVersion(), "");
        meters.addJvm();
        meters.gauge("version", "Always 1.", out -> out.call(1, version), "version");
        meters.gauge(
                "ready",
                "Whether this process has filled its caches, and is not shutting down.",
                out -> settings.roles()
                        .forEach(role -> out.call(
                                serves(backend, reception) ? 1 : 0, role.name().toLowerCase(Locale.ROOT))),
                "role");
        meters.flag(
                "aot_cache_in_use",
                "Whether the JVM took the image's AOT cache.",
                () -> AotCache.ofThisProcess() == AotCache.IN_USE);
        meters.flag("restart_pending", "Whether a file of --terminate-on-files has changed.", restarter::pending);
        if (settings.runs(BrokerSettings.Role.GATEWAY)) {
            GatewayMetrics.add(
                    meters,
                    reception.traffic(),
                    reception.drain(),
                    quotas,
                    settings.network().maxConnections());
        }
        meters.gauge(
                "certificate_expiry_timestamp_seconds",
                "When a certificate that this process serves or keeps runs out.",
                out -> expiries.all().forEach((source, time) -> out.call((double) time.getEpochSecond(), source)),
                "source");
        return listen(new InetSocketAddress(settings.bind(), port), settings.metrics(), meters, tls);
    }

    private static AutoCloseable listen(
            InetSocketAddress address, MetricsSettings settings, Meters meters, ListenerTls tls) {
        if (!settings.secure()) {
            return new MetricsPort(address, meters, channel -> {});
        }
        Certificates certificates = tls.open("broker.metrics.secret", settings.secret(), settings.certDir());
        MetricsPort port = new MetricsPort(address, meters, certificates::secure);
        return () -> {
            port.close();
            certificates.close();
        };
    }

    private static boolean serves(Backend backend, Reception reception) {
        return backend.ready().isDone() && !reception.drain().begun();
    }

    /** A pod's name is in HOSTNAME. Elsewhere, shells set that without exporting it. */
    private static String hostName() {
        try {
            String named = System.getenv("HOSTNAME");
            return named != null ? named : InetAddress.getLocalHost().getHostName();
        } catch (UnknownHostException e) {
            throw new SettingsException("--terminate-on-files needs this machine's name: set HOSTNAME");
        }
    }
}

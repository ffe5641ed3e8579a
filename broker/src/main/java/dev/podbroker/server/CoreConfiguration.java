package dev.podbroker.server;

import dev.podbroker.audit.Audit;
import dev.podbroker.catalog.Catalog;
import dev.podbroker.catalog.Domains;
import dev.podbroker.controller.Controller;
import dev.podbroker.controller.PhaseAudit;
import dev.podbroker.gateway.Gateway;
import dev.podbroker.gateway.Reception;
import dev.podbroker.identity.SignIn;
import dev.podbroker.identity.UserRecords;
import dev.podbroker.kubernetes.KubernetesBackend;
import dev.podbroker.local.LocalBackend;
import dev.podbroker.quota.Quotas;
import dev.podbroker.selkies.BundleSessions;
import dev.podbroker.selkies.SelkiesSettings;
import dev.podbroker.selkies.cluster.BundleExtension;
import dev.podbroker.session.Backend;
import dev.podbroker.session.RouteHosts;
import dev.podbroker.session.SessionIndex;
import dev.podbroker.settings.Addresses;
import dev.podbroker.settings.BrokerSettings;
import dev.podbroker.settings.LocalFolders;
import dev.podbroker.settings.SettingsException;
import dev.podbroker.store.Subscription;
import dev.podbroker.usage.Budgets;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.reactor.netty.NettyReactiveWebServerFactory;
import org.springframework.boot.web.server.WebServerFactoryCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.DependsOn;
import org.springframework.context.annotation.Import;

/** What every role needs. */
@Configuration(proxyBeanMethods = false)
@Import({
    SelkiesApiConfiguration.class,
    OperationsConfiguration.class,
    EditorConfiguration.class,
    CertsConfiguration.class,
    ChannelConfiguration.class,
    ImagesConfiguration.class
})
class CoreConfiguration {

    record ListenAddress(InetAddress host, int port) {}

    @Bean
    Clock clock() {
        return Clock.systemUTC();
    }

    /** Port 0 is settled here, as public addresses are needed before the server listens. */
    @Bean
    ListenAddress listenAddress(BrokerSettings settings) throws IOException {
        if (settings.port() != 0) {
            return new ListenAddress(settings.bind(), settings.port());
        }
        try (ServerSocket free = new ServerSocket(0, 1, settings.bind())) {
            return new ListenAddress(settings.bind(), free.getLocalPort());
        }
    }

    @Bean
    Addresses addresses(BrokerSettings settings, ListenAddress listen) {
        return Addresses.of(settings, listen.port());
    }

    @Bean
    Backend backend(
            BrokerSettings settings,
            SelkiesSettings selkies,
            Addresses addresses,
            Clock clock,
            ObjectProvider<PodPortLifecycle> podPort) {
        return switch (settings.mode()) {
            case LOCAL ->
                new LocalBackend(
                        BuiltInApps.resolve(Path.of(settings.apps()), dataOf(settings)),
                        dataOf(settings),
                        settings.turn(),
                        () -> podPort.getObject().localUrl(),
                        clock);
            case KUBERNETES ->
                KubernetesBackend.connect(settings, clock)
                        .with(toolkit -> new BundleExtension(toolkit, selkies, addresses.routing(), clock));
        };
    }

    @Bean
    BundleSessions bundleSessions(Backend backend) {
        return backend instanceof KubernetesBackend cluster
                ? cluster.extension().map(BundleSessions.class::cast).orElseThrow()
                : BundleSessions.none();
    }

    @Bean
    Catalog catalog(Backend backend, SelkiesSettings selkies) {
        return new Catalog(backend.store(), selkies::allowsRepository);
    }

    @Bean
    SessionIndex sessionIndex(Backend backend) {
        return new SessionIndex(backend.store());
    }

    @Bean
    UserRecords userRecords(BrokerSettings settings, Backend backend) {
        return new UserRecords(backend.store(), settings.signIn().groupsMaxAge());
    }

    /** In every role, so that an entry which names no user stops the start. */
    @Bean
    Budgets budgets(BrokerSettings settings, Backend backend, UserRecords users, Clock clock) {
        return Budgets.of(settings.budgets(), backend.store().usage(), users, clock);
    }

    @Bean
    Domains domains(Catalog catalog, Addresses addresses, Backend backend) {
        return new Domains(catalog, addresses, new RouteHosts(backend.instances())::appOf);
    }

    /** Local mode keeps its terminal for its user. Its back end comes first, since that makes the data folder. */
    @Bean
    @DependsOn("backend")
    Audit audit(BrokerSettings settings, Clock clock) {
        if (settings.auditFile() == null && settings.mode() == BrokerSettings.Mode.KUBERNETES) {
            return new Audit(Audit.standardOutput(), clock);
        }
        Path file =
                settings.auditFile() == null ? dataOf(settings).resolve("audit.log") : Path.of(settings.auditFile());
        Audit.Sink sink = Audit.file(file);
        try {
            sink.write("");
        } catch (IOException e) {
            throw new SettingsException("broker.audit-file " + file + " cannot be written: " + e);
        }
        return new Audit(sink, clock);
    }

    @Bean
    Quotas quotas(BrokerSettings settings) {
        return new Quotas(settings.fairUse(), System::nanoTime);
    }

    @Bean
    Reception reception(BrokerSettings settings, Addresses addresses, Backend backend, Quotas quotas, ListenerTls tls) {
        return Receptions.of(settings, addresses, backend, quotas, tls);
    }

    @Bean
    WebServerFactoryCustomizer<NettyReactiveWebServerFactory> frontDoor(
            ListenAddress listen,
            ObjectProvider<Gateway> gateway,
            Backend backend,
            Addresses addresses,
            Reception reception) {
        return factory -> {
            factory.setAddress(listen.host());
            factory.setPort(listen.port());
            factory.addServerCustomizers(server -> gateway.getIfAvailable(() -> Gateway.probesOnly(backend, addresses))
                    .installIn(server, reception));
        };
    }

    @Bean
    Roles roles(
            BrokerSettings settings,
            Backend backend,
            Catalog catalog,
            SessionIndex index,
            UserRecords users,
            Addresses addresses,
            Clock clock,
            Audit audit,
            ObjectProvider<Gateway> gateway,
            Reception reception,
            Oversight oversight,
            CertsConfiguration.CertsDuty certs,
            ImagesConfiguration.TagsDuty tags,
            ObjectProvider<SignIn> signIn) {
        return new Roles(
                backend,
                settings.runs(BrokerSettings.Role.CONTROLLER)
                        ? () -> Subscription.ofAll(List.of(
                                () -> new PhaseAudit(index, audit),
                                oversight.lead(),
                                certs::begin,
                                tags::begin,
                                () -> new Controller(
                                        backend,
                                        catalog,
                                        index,
                                        users,
                                        addresses,
                                        settings.limits(),
                                        settings.budgets(),
                                        clock,
                                        oversight.work())))
                        : null,
                gateway.getIfAvailable(),
                reception.drain(),
                settings.shutdown(),
                new Greeting(settings.logFormat(), addresses, signIn.getIfAvailable()));
    }

    private static Path dataOf(BrokerSettings settings) {
        return settings.data() == null ? LocalFolders.data() : Path.of(settings.data());
    }
}

package dev.podbroker.server;

import dev.podbroker.certs.CurrentProfile;
import dev.podbroker.certs.Expiries;
import dev.podbroker.certs.ProfileSource;
import dev.podbroker.kubernetes.ClusterCerts;
import dev.podbroker.kubernetes.ClusterFindings;
import dev.podbroker.kubernetes.KubernetesBackend;
import dev.podbroker.session.Backend;
import dev.podbroker.settings.BrokerSettings;
import dev.podbroker.settings.SettingsException;
import dev.podbroker.settings.TlsProfileSettings;
import dev.podbroker.settings.WebhookSettings;
import dev.podbroker.store.Subscription;
import dev.podbroker.webhook.AppReview;
import dev.podbroker.webhook.WebhookPort;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Clock;
import org.jspecify.annotations.Nullable;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** The TLS profile, the service CA and the admission webhook. */
@Configuration(proxyBeanMethods = false)
class CertsConfiguration {
    /** What the leading controller does about certificates, until the subscription is closed. */
    @FunctionalInterface
    interface CertsDuty {
        Subscription begin();
    }

    @Bean
    CurrentProfile currentProfile(BrokerSettings settings, Backend backend) {
        TlsProfileSettings given = settings.tls().profile();
        String configMap = sourceMap(settings);
        if (configMap != null) {
            KubernetesBackend cluster = cluster(backend, "broker.tls.profile.config-map");
            CurrentProfile profile = new CurrentProfile(cluster.certs().profileInConfigMap(configMap));
            // At a first install the controller has yet to fill it. Other gateways serve well enough without.
            if (settings.runs(BrokerSettings.Role.GATEWAY) && settings.tls().enabled()) {
                cluster.awaitAlso(profile.heard());
            }
            return profile;
        }
        if (given.openshift()) {
            return new CurrentProfile(
                    cluster(backend, "broker.tls.profile.openshift").certs().profileOfOpenShift());
        }
        return new CurrentProfile(
                given.file() == null ? ProfileSource.NONE : ProfileSource.ofFile(Path.of(given.file())));
    }

    @Bean
    Expiries expiries() {
        return new Expiries();
    }

    @Bean
    ListenerTls listenerTls(Backend backend, CurrentProfile profile, Expiries expiries, Clock clock) {
        return new ListenerTls(backend, profile, expiries, clock);
    }

    @Bean
    CertsDuty certsDuty(
            BrokerSettings settings, Backend backend, CurrentProfile profile, Expiries expiries, Clock clock) {
        boolean injectsProfile = settings.tls().profile().enabled() && backend instanceof KubernetesBackend;
        if (!settings.serviceCa().enabled() && !injectsProfile) {
            return () -> () -> {};
        }
        ClusterCerts certs = cluster(backend, "broker.service-ca.enabled").certs();
        return () -> certs.keep(settings.serviceCa(), profile, sourceMap(settings), expiries, clock);
    }

    /** Every controller serves it, leader or not, and until the last moment. */
    @Bean
    Subscription webhook(BrokerSettings settings, ListenerTls tls) {
        WebhookSettings webhook = settings.webhook();
        if (webhook.port() == null || !settings.runs(BrokerSettings.Role.CONTROLLER)) {
            return () -> {};
        }
        WebhookPort port = new WebhookPort(
                new InetSocketAddress(settings.bind(), webhook.port()),
                tls.open("broker.webhook.secret", webhook.secret(), webhook.certDir()),
                new AppReview(ClusterFindings::of));
        return port::close;
    }

    /** The roles can share their settings: a controller prefers the profile's origin, and a gateway what it injects. */
    private static @Nullable String sourceMap(BrokerSettings settings) {
        TlsProfileSettings given = settings.tls().profile();
        boolean hasOrigin = given.openshift() || given.file() != null;
        return hasOrigin && settings.runs(BrokerSettings.Role.CONTROLLER) ? null : given.configMap();
    }

    private static KubernetesBackend cluster(Backend backend, String setting) {
        if (backend instanceof KubernetesBackend kubernetes) {
            return kubernetes;
        }
        throw new SettingsException(setting + " needs a cluster, which local mode does not have");
    }
}

package dev.podbroker.kubernetes;

import static java.util.Objects.requireNonNull;

import dev.podbroker.certs.ServiceCa;
import dev.podbroker.settings.ServiceCaSettings;
import dev.podbroker.store.Json;
import dev.podbroker.store.Subscription;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.OwnerReferenceBuilder;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.node.ObjectNode;

/** Keeps a Secret with a certificate for each Service that asks for one. The Service owns it. */
final class ServingCerts {
    private static final Logger log = LoggerFactory.getLogger(ServingCerts.class);

    /** No watch of ours tells when a stranger's Secret has gone. */
    private static final Duration AFTER_REFUSAL = Duration.ofSeconds(30);

    private static final Set<String> RESERVED = Set.of(CertObjects.CA_SECRET, Names.KEYS_SECRET);

    private final KubernetesClient client;
    private final String broker;
    private final ServiceCaSettings settings;
    private final CaKeeper authority;
    private final Clock clock;
    private final Mirror<Secret, Secret> secrets;
    private final AnnotatedObjects<Service> services;

    ServingCerts(Api api, String broker, ServiceCaSettings settings, CaKeeper authority, Clock clock) {
        this.client = api.client();
        this.broker = broker;
        this.settings = settings;
        this.authority = authority;
        this.clock = clock;
        this.secrets = new Mirror<>(
                Secret.class,
                client.secrets()
                        .inAnyNamespace()
                        .withLabel(Names.BROKER_LABEL, broker)
                        .withLabel(CertObjects.ISSUED_FOR),
                api.executor(),
                secret -> secret);
        this.services = new AnnotatedObjects<>(
                api,
                Service.class,
                broker,
                settings.sessionNamespaces(),
                service -> Names.annotation(service, CertObjects.SECRET_NAME) != null);
    }

    Subscription keep() {
        secrets.watch(key -> services.reviewIn(key.namespace()));
        secrets.start();
        return authority
                .watch(services::reviewAll)
                .and(secrets::close)
                .and(services.keep(service -> authority.current().flatMap(ca -> reconcile(service, ca))));
    }

    /** A headless Service's pods have names of their own, under the Service's. */
    static Set<String> hostsOf(Service service, String clusterDomain) {
        String host =
                service.getMetadata().getName() + "." + service.getMetadata().getNamespace() + ".svc";
        String full = host + "." + clusterDomain;
        return "None".equals(service.getSpec().getClusterIP())
                ? Set.of(host, full, "*." + host, "*." + full)
                : Set.of(host, full);
    }

    private Optional<Duration> reconcile(Service service, ServiceCa ca) {
        String name = requireNonNull(Names.annotation(service, CertObjects.SECRET_NAME));
        if (!name.matches("[a-z0-9]([-.a-z0-9]{0,251}[a-z0-9])?") || RESERVED.contains(name)) {
            report(service, "A certificate's Secret cannot be named '" + name + "'.");
            return Optional.empty();
        }
        String namespace = service.getMetadata().getNamespace();
        Secret known = secrets.get(namespace, name).orElse(null);
        Instant now = clock.instant();
        Set<String> hosts = hostsOf(service, settings.clusterDomain());
        Optional<Instant> renewal = Optional.ofNullable(known)
                .filter(secret -> secret.hasOwnerReferenceFor(service))
                .flatMap(secret -> ca.renewalOf(CertObjects.entriesOf(secret), hosts, settings.leafValidity()))
                .filter(now::isBefore);
        if (renewal.isPresent()) {
            report(service, null);
            return CertObjects.reviewAt(renewal.get(), now);
        }
        if (!services.isServed(service)) {
            return Optional.empty();
        }
        Secret live = client.secrets().inNamespace(namespace).withName(name).get();
        if (live != null && !isFor(live, service)) {
            report(service, "The Secret " + name + " exists, and was not issued for this Service. Name another.");
            return Optional.of(AFTER_REFUSAL);
        }
        if (live == null || (known != null && sameVersion(live, known))) {
            write(service, name, live, ca.issue(hosts, now, settings.leafValidity()));
        } else {
            secrets.observe(live); // It is judged on the next pass, which this brings about.
        }
        return Optional.empty();
    }

    private void write(Service service, String name, @Nullable Secret live, Map<String, String> entries) {
        ObjectMeta owner = service.getMetadata();
        SecretBuilder base = live != null
                ? live.edit()
                : new SecretBuilder()
                        .withMetadata(Names.metadata(broker, owner.getNamespace(), name))
                        .withType(CertObjects.TLS_TYPE);
        Secret secret = base.editMetadata()
                .addToLabels(CertObjects.ISSUED_FOR, owner.getName())
                .withOwnerReferences(new OwnerReferenceBuilder()
                        .withApiVersion("v1")
                        .withKind("Service")
                        .withName(owner.getName())
                        .withUid(owner.getUid())
                        .build())
                .endMetadata()
                .addToData(CertObjects.dataOf(entries))
                .build();
        secrets.observe(
                live == null
                        ? client.resource(secret).create()
                        : client.resource(secret).update());
        log.info(
                "Issued a certificate for the Service {}/{} in the Secret {}",
                owner.getNamespace(),
                owner.getName(),
                name);
    }

    /** By name, so that a Service that is made again, or restored from a backup, takes its Secret back. */
    private boolean isFor(Secret secret, Service service) {
        return broker.equals(Names.label(secret, Names.BROKER_LABEL))
                && service.getMetadata().getName().equals(Names.label(secret, CertObjects.ISSUED_FOR));
    }

    private static boolean sameVersion(Secret one, Secret other) {
        return one.getMetadata().getResourceVersion().equals(other.getMetadata().getResourceVersion());
    }

    private void report(Service service, @Nullable String fault) {
        if (Objects.equals(fault, Names.annotation(service, CertObjects.ERROR)) || !services.isServed(service)) {
            return;
        }
        if (fault != null) {
            ObjectMeta metadata = service.getMetadata();
            log.warn("The Service {}/{} gets no certificate. {}", metadata.getNamespace(), metadata.getName(), fault);
        }
        ObjectNode patch = Json.object();
        patch.putObject("metadata").putObject("annotations").put(CertObjects.ERROR, fault);
        services.observe(client.resource(service).patch(PatchContext.of(PatchType.JSON_MERGE), Json.text(patch)));
    }
}

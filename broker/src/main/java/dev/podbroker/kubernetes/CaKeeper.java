package dev.podbroker.kubernetes;

import dev.podbroker.certs.ServiceCa;
import dev.podbroker.store.Subscription;
import dev.podbroker.store.Watchers;
import dev.podbroker.work.WorkQueue;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the service CA in its Secret. Each write is a create or a compare-and-set, so two leaders agree on one CA. */
final class CaKeeper {
    private static final Logger log = LoggerFactory.getLogger(CaKeeper.class);
    private static final String NAME = CertObjects.CA_SECRET;

    private final KubernetesClient client;
    private final String namespace;
    private final Duration validity;
    private final Clock clock;
    private final Mirror<Secret, Secret> mirror;
    private final Watchers<ServiceCa> watchers = new Watchers<>();
    private volatile @Nullable ServiceCa current;
    private String reported = "";

    CaKeeper(Api api, String namespace, Duration validity, Clock clock) {
        this.client = api.client();
        this.namespace = namespace;
        this.validity = validity;
        this.clock = clock;
        this.mirror = new Mirror<>(
                Secret.class,
                client.secrets().inNamespace(namespace).withField("metadata.name", NAME),
                api.executor(),
                secret -> secret);
    }

    /** The last good one that the Secret has held. */
    Optional<ServiceCa> current() {
        return Optional.ofNullable(current);
    }

    Map<String, Instant> expiry() {
        return current().map(ca -> Map.of("the Secret " + NAME, ca.expires())).orElse(Map.of());
    }

    Subscription watch(Runnable changed) {
        return watchers.add(ca -> changed.run());
    }

    Subscription keep() {
        WorkQueue queue = new WorkQueue("service-ca", 1, name -> ApiErrors.call(name, this::reconcile));
        mirror.watch(key -> queue.add(NAME));
        var unused = mirror.synced().thenRun(() -> queue.add(NAME));
        mirror.start();
        return () -> {
            queue.close();
            mirror.close();
        };
    }

    /** Each write comes back through the mirror, and only then is acted on. */
    private Optional<Duration> reconcile() {
        if (!mirror.synced().isDone()) {
            return Optional.empty();
        }
        Instant now = clock.instant();
        Secret secret = mirror.get(namespace, NAME).orElse(null);
        if (secret == null) {
            create(now);
            return Optional.empty();
        }
        ServiceCa stored = read(secret);
        if (stored == null) {
            return Optional.empty();
        }
        boolean asked = Names.annotation(secret, CertObjects.ROTATE) != null;
        if (asked || !now.isBefore(stored.rotatesAt(validity))) {
            rotate(secret, stored.rotate(now, validity), asked ? "as asked" : "halfway through its life");
            return Optional.empty();
        }
        if (current == null || !current.entries().equals(stored.entries())) {
            current = stored;
            watchers.announce(stored);
        }
        return CertObjects.reviewAt(stored.rotatesAt(validity), now);
    }

    private void create(Instant now) {
        ServiceCa ca = ServiceCa.create(now, validity);
        Secret secret = new Secret();
        secret.setMetadata(Names.metadata(namespace, namespace, NAME));
        secret.setType(CertObjects.TLS_TYPE);
        secret.setData(CertObjects.dataOf(ca.entries()));
        mirror.observe(client.resource(secret).create());
        log.info("Created the service CA in the Secret {}, valid until {}", NAME, ca.expires());
    }

    private void rotate(Secret secret, ServiceCa next, String why) {
        Secret rotated = secret.edit()
                .editMetadata()
                .removeFromAnnotations(CertObjects.ROTATE)
                .endMetadata()
                .addToData(CertObjects.dataOf(next.entries()))
                .build();
        mirror.observe(client.resource(rotated).update());
        log.info("Rotated the service CA {}. The new one is valid until {}", why, next.expires());
    }

    private @Nullable ServiceCa read(Secret secret) {
        try {
            ServiceCa stored = ServiceCa.read(CertObjects.entriesOf(secret));
            reported = "";
            return stored;
        } catch (IllegalArgumentException e) {
            String fault = String.valueOf(e.getMessage());
            if (!fault.equals(reported)) {
                log.error(
                        "The Secret {} cannot be used: {}. What was issued stays. Mend it, or delete it to start afresh",
                        NAME,
                        fault);
            }
            reported = fault;
            return null;
        }
    }
}

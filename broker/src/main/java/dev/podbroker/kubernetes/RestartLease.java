package dev.podbroker.kubernetes;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.podbroker.session.RestartTurns;
import dev.podbroker.store.StaleWriteException;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.api.model.coordination.v1.LeaseSpec;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Clock;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Turns to restart, by a Lease that a replica takes before it drains, and frees when it is ready again. A pod also
 * waits while another of its kind is unready, so that a file with which no replica can start stops only the first.
 */
public final class RestartLease implements RestartTurns {
    private static final String COMPONENT_LABEL = "app.kubernetes.io/component";

    private final KubernetesClient client;
    private final String namespace;
    private final String name;
    private final Replica replica;
    private final Clock clock;

    public RestartLease(KubernetesClient client, String namespace, Replica replica, Clock clock) {
        this.client = client;
        this.namespace = namespace;
        this.name = nameFor(replica.role());
        this.replica = replica;
        this.clock = clock;
    }

    public static String nameFor(String role) {
        return Names.BROKER_NAME + "-restart-" + role;
    }

    @Override
    public Optional<String> take() {
        return ApiErrors.call(name, () -> {
            Lease lease = read();
            Optional<String> obstacle = holderOf(lease)
                    .filter(holder -> !holder.equals(replica.identity()) && !expired(requireNonNull(lease)))
                    .map(holder -> holder + " is restarting")
                    .or(() -> unreadySibling().map(pod -> "the pod " + pod + " is not ready"));
            if (obstacle.isEmpty()) {
                LeaseSpec turn = new LeaseSpec();
                turn.setHolderIdentity(replica.identity());
                turn.setRenewTime(clock.instant().truncatedTo(ChronoUnit.MICROS).atZone(ZoneOffset.UTC));
                turn.setLeaseDurationSeconds((int) replica.longestTurn().toSeconds());
                return write(lease, turn) ? Optional.empty() : Optional.of("another replica was quicker");
            }
            return obstacle;
        });
    }

    @Override
    public void giveBack() {
        ApiErrors.run(name, () -> {
            Lease lease = read();
            if (holderOf(lease).equals(Optional.of(replica.identity())) && !write(lease, new LeaseSpec())) {
                throw new StaleWriteException(name);
            }
        });
    }

    private @Nullable Lease read() {
        return client.leases().inNamespace(namespace).withName(name).get();
    }

    /** Returns false if another has written first. It creates by PUT, which a Role can allow for one name alone. */
    private boolean write(@Nullable Lease seen, LeaseSpec spec) {
        Lease lease = new Lease();
        lease.setMetadata(seen == null ? Names.metadata(namespace, namespace, name) : seen.getMetadata());
        lease.setSpec(spec);
        try {
            return client.raw("/apis/coordination.k8s.io/v1/namespaces/" + namespace + "/leases/" + name, "PUT", lease)
                    != null;
        } catch (KubernetesClientException e) {
            // With no version to compare, a Lease that has just been created makes the write invalid, and not a
            // conflict.
            if (ApiErrors.isStale(e) || (seen == null && e.getCode() == 422)) {
                return false;
            }
            throw e;
        }
    }

    private static Optional<String> holderOf(@Nullable Lease lease) {
        return Optional.ofNullable(lease)
                .map(Lease::getSpec)
                .map(LeaseSpec::getHolderIdentity)
                .filter(holder -> !holder.isEmpty());
    }

    private boolean expired(Lease lease) {
        LeaseSpec spec = lease.getSpec();
        return spec.getRenewTime() == null
                || spec.getRenewTime()
                        .toInstant()
                        .plusSeconds(requireNonNullElse(spec.getLeaseDurationSeconds(), 0))
                        .isBefore(clock.instant());
    }

    /** A pod that is not ready itself serves nobody, and two such would wait for each other. */
    private Optional<String> unreadySibling() {
        List<Pod> pods = client.pods()
                .inNamespace(namespace)
                .withLabel(Names.APP_LABEL, Names.BROKER_NAME)
                .list()
                .getItems();
        return pods.stream()
                .filter(own -> own.getMetadata().getName().equals(replica.host()) && isReady(own))
                .flatMap(own -> pods.stream()
                        .filter(other ->
                                Objects.equals(Names.label(other, COMPONENT_LABEL), Names.label(own, COMPONENT_LABEL))))
                .filter(other -> !isReady(other) && !isOver(other))
                .map(other -> other.getMetadata().getName())
                .findFirst();
    }

    private static boolean isReady(Pod pod) {
        return pod.getStatus().getConditions().stream()
                .anyMatch(condition -> "Ready".equals(condition.getType()) && "True".equals(condition.getStatus()));
    }

    /** Such a pod never comes back, and its replacement is waited for in its place. */
    private static boolean isOver(Pod pod) {
        String phase = pod.getStatus().getPhase();
        return pod.getMetadata().getDeletionTimestamp() != null || "Failed".equals(phase) || "Succeeded".equals(phase);
    }
}

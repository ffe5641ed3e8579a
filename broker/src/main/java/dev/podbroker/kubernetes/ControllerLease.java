package dev.podbroker.kubernetes;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.settings.LeaseSettings;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.api.model.coordination.v1.LeaseBuilder;
import io.fabric8.kubernetes.api.model.coordination.v1.LeaseSpec;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.RequestConfigBuilder;
import java.time.Duration;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Takes, renews and frees the controller's Lease, on one thread. Another's Lease has run out when it has not changed
 * for its duration by our own clock. fabric8's elector compares the holder's time of day with ours instead, so a node
 * whose clock is ahead would keep a dead leader in office, and one that is behind would be robbed at every turn.
 */
final class ControllerLease {
    private final KubernetesClient client;
    private final String namespace;
    private final String identity;
    private final LeaseSettings settings;
    /** As we last wrote it, which saves a read before each renewal. */
    private @Nullable Lease written;

    private @Nullable LeaseSpec seen;
    private long runsOutAt;

    ControllerLease(KubernetesClient client, String namespace, String identity, LeaseSettings settings) {
        this.client = client.newClient(
                        new RequestConfigBuilder(client.getConfiguration().getRequestConfig())
                                .withRequestTimeout((int) settings.callLimit().toMillis())
                                .withRequestRetryBackoffLimit(0)
                                .build())
                .adapt(KubernetesClient.class);
        this.namespace = namespace;
        this.identity = identity;
        this.settings = settings;
    }

    /**
     * Returns zero if the Lease is now ours, and else how long another still has it.
     *
     * @throws KubernetesClientException if that is not known
     */
    Duration take() {
        Lease last = written;
        written = null;
        if (last != null) {
            try {
                written = client.resource(ours(last)).update();
                return Duration.ZERO;
            } catch (KubernetesClientException e) {
                if (!ApiErrors.isStale(e)) {
                    throw e;
                }
            }
        }
        Lease live = read();
        if (live == null) {
            Lease blank = new Lease();
            blank.setMetadata(new ObjectMetaBuilder()
                    .withNamespace(namespace)
                    .withName(Names.LEASE)
                    .build());
            written = client.resource(ours(blank)).create();
            return Duration.ZERO;
        }
        Duration left = left(specOf(live));
        if (left.isZero()) {
            written = client.resource(ours(live)).update();
        }
        return left;
    }

    /** Does nothing to another's. */
    void free() {
        Lease live = read();
        if (live != null && identity.equals(specOf(live).getHolderIdentity())) {
            live.getSpec().setHolderIdentity("");
            client.resource(live).update();
        }
    }

    private @Nullable Lease read() {
        return client.leases().inNamespace(namespace).withName(Names.LEASE).get();
    }

    private Duration left(LeaseSpec spec) {
        String holder = requireNonNullElse(spec.getHolderIdentity(), "");
        if (holder.isEmpty() || holder.equals(identity)) {
            return Duration.ZERO;
        }
        if (!spec.equals(seen)) {
            Duration whole = spec.getLeaseDurationSeconds() == null
                    ? settings.duration()
                    : Duration.ofSeconds(spec.getLeaseDurationSeconds());
            runsOutAt = System.nanoTime() + (seen == null ? atFirstSight(spec, whole) : whole).toNanos();
            seen = spec;
        }
        return Duration.ofNanos(Math.max(0, runsOutAt - System.nanoTime()));
    }

    /** A controller that restarts need not sit out its own old Lease again, but a holder gets time to renew twice. */
    private static Duration atFirstSight(LeaseSpec spec, Duration whole) {
        Duration age = spec.getRenewTime() == null ? whole : Duration.between(spec.getRenewTime(), now());
        return age.isNegative() ? whole : Collections.max(List.of(whole.minus(age), whole.dividedBy(3)));
    }

    private Lease ours(Lease lease) {
        LeaseSpec before = specOf(lease);
        boolean renewal = identity.equals(before.getHolderIdentity());
        return new LeaseBuilder(lease)
                .editOrNewSpec()
                .withHolderIdentity(identity)
                .withLeaseDurationSeconds((int) settings.duration().toSeconds())
                .withAcquireTime(renewal ? before.getAcquireTime() : now())
                .withRenewTime(now())
                .withLeaseTransitions(requireNonNullElse(before.getLeaseTransitions(), -1) + (renewal ? 0 : 1))
                .endSpec()
                .build();
    }

    private static LeaseSpec specOf(Lease lease) {
        return requireNonNullElse(lease.getSpec(), new LeaseSpec());
    }

    private static ZonedDateTime now() {
        return ZonedDateTime.now(ZoneOffset.UTC);
    }
}

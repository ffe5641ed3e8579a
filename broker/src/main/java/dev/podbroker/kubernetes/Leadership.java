package dev.podbroker.kubernetes;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.identity.Keys;
import dev.podbroker.store.Subscription;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderCallbacks;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderElectionConfigBuilder;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderElector;
import io.fabric8.kubernetes.client.extended.leaderelection.resourcelock.LeaseLock;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Campaigns for the controller's Lease, again and again. Losing it ends a term, and never the process. */
final class Leadership implements Subscription {
    private static final Logger log = LoggerFactory.getLogger(Leadership.class);

    private final Api api;
    private final String namespace;
    private final Supplier<Subscription> lead;
    private final String identity = requireNonNullElse(System.getenv("HOSTNAME"), "broker") + "-" + Keys.randomHex(4);
    private @Nullable LeaderElector elector;
    private @Nullable CompletableFuture<?> election;
    private @Nullable Subscription term;
    private boolean closed;

    Leadership(Api api, String namespace, Supplier<Subscription> lead) {
        this.api = api;
        this.namespace = namespace;
        this.lead = lead;
    }

    synchronized void campaign() {
        if (closed) {
            return;
        }
        elector = new LeaderElector(
                api.client(),
                new LeaderElectionConfigBuilder()
                        .withName(Names.LEASE)
                        .withLock(new LeaseLock(namespace, Names.LEASE, identity))
                        .withLeaseDuration(Duration.ofSeconds(15))
                        .withRenewDeadline(Duration.ofSeconds(10))
                        .withRetryPeriod(Duration.ofSeconds(2))
                        .withLeaderCallbacks(new LeaderCallbacks(() -> {}, this::endTerm, this::onLeader))
                        .build(),
                api.executor());
        election = elector.start();
        var unused = election.whenCompleteAsync(
                (done, failure) -> {
                    endTerm();
                    campaign();
                },
                api.executor());
    }

    /** Stops writing first, and then frees the Lease so that the next controller need not wait it out. */
    @Override
    public void close() {
        LeaderElector last;
        CompletableFuture<?> running;
        boolean led;
        synchronized (this) {
            closed = true;
            last = elector;
            running = election;
            led = term != null;
        }
        endTerm();
        if (running != null) {
            running.cancel(true);
        }
        try {
            if (last != null && led) {
                last.release();
            }
        } catch (KubernetesClientException e) {
            log.warn("The Lease was not freed, and will run out: {}", ApiErrors.describe(e));
        }
    }

    private synchronized void onLeader(String leader) {
        if (identity.equals(leader) && term == null && !closed) {
            log.info("Leading as {}", identity);
            term = lead.get();
        }
    }

    private synchronized void endTerm() {
        if (term != null) {
            log.info("No longer leading");
            term.close();
            term = null;
        }
    }
}

package dev.podbroker.kubernetes;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.identity.Keys;
import dev.podbroker.settings.LeaseSettings;
import dev.podbroker.store.Subscription;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Campaigns for the controller's Lease, again and again. Losing it ends a term, and never the process. The Lease and the
 * terms have a thread each, so that a renewal that hangs prolongs no term, and a term that is slow to begin costs none.
 */
final class Leadership implements Subscription {
    private static final Logger log = LoggerFactory.getLogger(Leadership.class);

    private final String identity = requireNonNullElse(System.getenv("HOSTNAME"), "broker") + "-" + Keys.randomHex(4);
    private final ScheduledThreadPoolExecutor renewals = thread("lease");
    private final ScheduledThreadPoolExecutor terms = thread("term");
    private final ControllerLease lease;
    private final LeaseSettings settings;
    private final Tenure tenure;
    private final Supplier<Subscription> lead;
    private @Nullable Subscription term;
    private long termNumber = Tenure.NONE;
    private boolean failing;
    private volatile boolean everHeld;
    private volatile boolean closed;

    Leadership(
            KubernetesClient client,
            String namespace,
            LeaseSettings settings,
            Tenure tenure,
            Supplier<Subscription> lead) {
        this.lease = new ControllerLease(client, namespace, identity, settings);
        this.settings = settings;
        this.tenure = tenure;
        this.lead = lead;
    }

    void campaign() {
        renewals.execute(this::renew);
    }

    /** Stops writing first, and then frees the Lease so that the next controller need not wait it out. */
    @Override
    public void close() {
        if (closed) {
            return;
        }
        closed = true;
        terms.shutdown();
        settle();
        renewals.execute(this::free);
        renewals.shutdown();
        try {
            // Behind a renewal that is under way, which would take the Lease back.
            renewals.awaitTermination(settings.callLimit().toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void renew() {
        if (closed) {
            return;
        }
        Duration pause = settings.period();
        long asked = System.nanoTime();
        try {
            Duration anothers = lease.take();
            if (anothers.isZero()) {
                everHeld = true;
                tenure.extendTo(asked + settings.validity().toNanos());
                var unused = terms.schedule(this::settle, tenure.nanosLeft(), TimeUnit.NANOSECONDS);
            } else {
                tenure.end();
                pause = Collections.min(List.of(pause, anothers));
            }
            failing = false;
            terms.execute(this::settle);
        } catch (RuntimeException e) {
            boolean lostARace = e instanceof KubernetesClientException api && ApiErrors.isStale(api);
            if (!failing && !lostARace && !closed) {
                log.warn("Cannot take or renew the Lease, and will keep trying: {}", ApiErrors.describe(e));
                failing = true;
            }
        }
        var unused = renewals.schedule(this::renew, pause.toNanos(), TimeUnit.NANOSECONDS);
    }

    /** Makes the term that runs the one that the tenure names. One that fails to begin is tried at the next renewal. */
    private synchronized void settle() {
        try {
            Subscription running = term;
            if (running != null && (closed || termNumber != tenure.term())) {
                log.info("No longer leading");
                term = null;
                running.close();
            }
            long due = tenure.term();
            if (term == null && !closed && due != Tenure.NONE) {
                log.info("Leading as {}", identity);
                termNumber = due;
                term = lead.get();
            }
        } catch (RuntimeException e) {
            log.error("A term failed to begin or to end", e);
        }
    }

    private void free() {
        tenure.end();
        try {
            if (everHeld) {
                lease.free();
            }
        } catch (KubernetesClientException e) {
            log.warn("The Lease was not freed, and will run out: {}", ApiErrors.describe(e));
        }
    }

    /** Once it is shut down, it drops what is not yet due and whatever else it is given. */
    private static ScheduledThreadPoolExecutor thread(String name) {
        var executor = new ScheduledThreadPoolExecutor(
                1, new DefaultThreadFactory(name, true), new ThreadPoolExecutor.DiscardPolicy());
        executor.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
        return executor;
    }
}

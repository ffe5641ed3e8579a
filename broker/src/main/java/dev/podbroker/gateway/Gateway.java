package dev.podbroker.gateway;

import dev.podbroker.audit.Audit;
import dev.podbroker.catalog.Catalog;
import dev.podbroker.catalog.Domains;
import dev.podbroker.identity.Gate;
import dev.podbroker.identity.UserRecords;
import dev.podbroker.quota.Quotas;
import dev.podbroker.session.Backend;
import dev.podbroker.session.Instance;
import dev.podbroker.session.SessionIndex;
import dev.podbroker.session.SessionViews;
import dev.podbroker.session.Shares;
import dev.podbroker.session.Wishes;
import dev.podbroker.settings.Addresses;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.time.Clock;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import reactor.netty.http.server.HttpServer;

/** Puts the front door into a Reactor Netty server, and runs what goes with it. */
public final class Gateway implements AutoCloseable {
    /** How long an exit waits for the store to take the uses that were held back. */
    private static final long LAST_WRITES_SECONDS = 3;

    private final AtomicBoolean closed = new AtomicBoolean();
    private final Doorman doorman;
    private final HeaderRules rules;
    private final Patience patience;
    private final Consumer<Instance> inUse;
    private final Runnable shutdown;

    /** What a gateway decides by. */
    public record Parts(
            Backend backend,
            Addresses addresses,
            Gate gate,
            HandOff handOff,
            UserRecords users,
            Catalog catalog,
            Domains domains,
            Shares shares,
            Audit audit,
            SessionIndex index,
            SessionViews views,
            Wishes wishes,
            Quotas quotas,
            Clock clock) {}

    private Gateway(
            Doorman doorman, HeaderRules rules, Patience patience, Consumer<Instance> inUse, Runnable shutdown) {
        this.doorman = doorman;
        this.rules = rules;
        this.patience = patience;
        this.inUse = inUse;
        this.shutdown = shutdown;
    }

    /** A gateway that withholds from apps, besides the well-known ones, the cookies whose names begin as given. */
    public static Gateway of(Parts parts, List<String> proxyCookies, Patience patience) {
        Backend backend = parts.backend();
        Targets targets = new Targets(parts.index(), parts.views(), backend.instances(), backend.keys());
        Entrances entrances = new Entrances(parts.index(), parts.shares());
        Presence presence = new Presence(backend.store().sessions(), parts.index(), parts.audit(), parts.clock());
        Waker waker = new Waker(
                parts.views(),
                targets,
                new LaunchWriter(parts.wishes(), parts.quotas(), parts.audit()),
                new Retries(parts.index(), parts.catalog(), parts.clock()),
                parts.quotas());
        SessionRoutes sessions = new SessionRoutes(parts, entrances, targets, presence, waker);
        Router router =
                new Router(parts.addresses(), parts.domains(), parts.gate(), parts.handOff(), sessions, parts.audit());
        ActivityRecorder activity = new ActivityRecorder(
                backend.store().sessions(), parts.index(), parts.catalog(), targets::all, parts.clock());
        ScheduledExecutorService sweeper =
                Executors.newSingleThreadScheduledExecutor(new DefaultThreadFactory("activity", true));
        var unused = sweeper.scheduleWithFixedDelay(activity::sweep, 500, 500, TimeUnit.MILLISECONDS);
        return new Gateway(
                probes(backend, parts.addresses(), router),
                HeaderRules.protecting(proxyCookies),
                patience,
                activity::takeWord,
                () -> {
                    CompletableFuture<Void> flushed = CompletableFuture.runAsync(activity::flush, sweeper);
                    sweeper.shutdown();
                    waker.close();
                    targets.close();
                    presence.close();
                    flushed.orTimeout(LAST_WRITES_SECONDS, TimeUnit.SECONDS)
                            .exceptionally(late -> null)
                            .join();
                });
    }

    /** For a process without the gateway role, which answers nothing but probes. */
    public static Gateway probesOnly(Backend backend, Addresses addresses) {
        Decision refusal = new Decision.Answer(HttpResponseStatus.NOT_FOUND, "This process runs only the controller.");
        return new Gateway(
                probes(backend, addresses, (request, peer, client) -> refusal),
                HeaderRules.protecting(List.of()),
                Patience.USUAL,
                instance -> {},
                () -> {});
    }

    public HttpServer installIn(HttpServer server, Reception reception) {
        return reception.installIn(server, doorman, rules, patience);
    }

    /** Takes an instance's word that it is in use, to be recorded at the pace of its traffic. Returns at once. */
    public void markInUse(Instance instance) {
        inUse.accept(instance);
    }

    /** Closes every stream with the code that tells its client to come back. */
    @Override
    public void close() {
        if (!closed.getAndSet(true)) {
            shutdown.run();
        }
    }

    private static Doorman probes(Backend backend, Addresses addresses, Doorman next) {
        CompletableFuture<Void> ready = backend.ready();
        return new Probes(addresses, () -> ready.isDone() && !ready.isCompletedExceptionally(), next);
    }
}

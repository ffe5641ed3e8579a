package dev.podbroker.gateway;

import dev.podbroker.catalog.Durations;
import dev.podbroker.settings.Addresses;
import dev.podbroker.settings.ShutdownSettings;
import io.netty.channel.Channel;
import io.netty.channel.group.ChannelGroup;
import io.netty.channel.group.DefaultChannelGroup;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.util.concurrent.GlobalEventExecutor;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Empties a gateway of its clients. Once it has begun, {@code /readyz} fails and each reply is its connection's last.
 * Idle connections are left alone until the delay is over, since a request may be on its way down any of them.
 */
public final class Drain {
    private static final Logger log = LoggerFactory.getLogger(Drain.class);
    private static final Duration LOOK_EVERY = Duration.ofMillis(100);
    private static final Duration LAST_REPLIES = Duration.ofSeconds(2);
    private static final Decision UNREADY = new Decision.Answer(
            HttpResponseStatus.SERVICE_UNAVAILABLE, "Pod Broker is shutting down, and finishes what it has begun.");

    private final ChannelGroup connections = new DefaultChannelGroup(GlobalEventExecutor.INSTANCE);
    private final CompletableFuture<Void> lastCall = new CompletableFuture<>();
    private volatile boolean begun;
    private volatile long begunAt;

    Drain() {}

    /** Returns at once. */
    public void begin() {
        begunAt = System.nanoTime();
        begun = true;
    }

    public boolean begun() {
        return begun;
    }

    public int connections() {
        return connections.size();
    }

    /** Blocks from {@link #begin} through the delay, and then until nothing is under way or the grace is over too. */
    public void await(ShutdownSettings times) {
        if (times.total().isZero()) {
            return;
        }
        log.info(
                "Draining: serving for {}, then waiting up to {} for streams",
                Durations.format(times.delay()),
                Durations.format(times.streamGrace()));
        try {
            TimeUnit.NANOSECONDS.sleep(left(times.delay()));
            long busy = count(Drain::windDown);
            while (busy > 0 && left(times.total()) > 0) {
                TimeUnit.NANOSECONDS.sleep(Math.min(LOOK_EVERY.toNanos(), left(times.total())));
                busy = count(Drain::windDown);
            }
            log.info("Drained, with {} streams and requests left to close", busy);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Has {@link #finish} run this, which must not block. */
    public void atLastCall(Runnable endReplies) {
        var unused = lastCall.thenRun(endReplies);
    }

    /** Ends the replies that would stay open, and blocks for a moment while they are sent. */
    public void finish() {
        lastCall.complete(null);
        long deadline = System.nanoTime() + LAST_REPLIES.toNanos();
        try {
            while (count(Drain::replying) > 0 && System.nanoTime() - deadline < 0) {
                Thread.sleep(LOOK_EVERY.toMillis());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    void adopt(Channel connection) {
        connections.add(connection);
    }

    /** Fails the readiness probe once draining has begun, and leaves all else to the doorman. */
    Doorman before(Doorman doorman, Addresses addresses) {
        return (request, peer, client) ->
                begun && request.uri().startsWith("/readyz") && Probes.isProbe(request, addresses)
                        ? UNREADY
                        : doorman.decide(request, peer, client);
    }

    private long left(Duration sinceBegun) {
        return sinceBegun.toNanos() - (System.nanoTime() - begunAt);
    }

    /** Asks each connection on its own event loop. A loop that is slow counts as busy. */
    private long count(Predicate<Channel> busy) {
        return connections.stream().collect(Collectors.groupingBy(Channel::eventLoop)).entrySet().stream()
                .map(loop -> CompletableFuture.supplyAsync(
                                () -> loop.getValue().stream().filter(busy).count(), loop.getKey())
                        .completeOnTimeout(1L, 1, TimeUnit.SECONDS))
                .toList()
                .stream()
                .mapToLong(CompletableFuture::join)
                .sum();
    }

    private static boolean replying(Channel connection) {
        FrontDoor door = connection.pipeline().get(FrontDoor.class);
        return connection.isActive() && door != null && door.replying();
    }

    /** Ends it if it is idle, and returns whether it is busy. A connection that has no front door has become a WebSocket. */
    private static boolean windDown(Channel connection) {
        FrontDoor door = connection.pipeline().get(FrontDoor.class);
        return connection.isActive() && (door == null || door.windDown());
    }
}

package dev.podbroker.gateway;

import dev.podbroker.identity.Caller;
import dev.podbroker.quota.Limit;
import dev.podbroker.quota.LimitException;
import dev.podbroker.quota.Quotas;
import dev.podbroker.quota.Sender;
import io.netty.channel.Channel;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.util.NetUtil;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Counts each client connection against one holder: its latest signed-in sender, or else its address. A further request
 * of the same sender's takes no lock, and stalls are found by looking from outside, so bytes cost nothing.
 */
final class Occupancy implements AutoCloseable {
    private static final long LOOK_EVERY_MILLIS = 250;
    /** Netty reads all that an app has sent once it closes, so a stall can hold more than the usual buffers. */
    private static final long BYTES_PER_STALL = 1 << 20;

    private static final int IPV6_NETWORK_BYTES = 8;

    private final Quotas quotas;
    private final TrustedProxies proxies;
    /** By {@link Sender} or by {@link #networkOf}, the oldest first. A set is touched only inside a compute. */
    private final Map<Object, Set<Seat>> seats = new ConcurrentHashMap<>();

    private final ScheduledExecutorService looker =
            Executors.newSingleThreadScheduledExecutor(new DefaultThreadFactory("stalls", true));

    Occupancy(Quotas quotas, TrustedProxies proxies) {
        this.quotas = quotas;
        this.proxies = proxies;
        var unused = looker.scheduleWithFixedDelay(
                () -> seats.keySet().forEach(this::endStalls),
                LOOK_EVERY_MILLIS,
                LOOK_EVERY_MILLIS,
                TimeUnit.MILLISECONDS);
    }

    /** Counts a new connection until it closes. Call it on the connection's event loop. */
    Seat seat(Channel channel) {
        InetAddress peer = channel.remoteAddress() instanceof InetSocketAddress remote ? remote.getAddress() : null;
        Seat seat = new Seat(channel, peer != null && proxies.include(peer));
        if (peer != null && !seat.proxied) {
            seat.takeAsStranger(peer);
        }
        var unused = channel.closeFuture().addListener(closed -> seat.leaveIfClosed());
        return seat;
    }

    @Override
    public void close() {
        looker.shutdownNow();
    }

    /** One subscriber has a whole /64 to take addresses from. */
    static String networkOf(InetAddress address) {
        byte[] bytes = address.getAddress();
        if (bytes.length < IPV6_NETWORK_BYTES) {
            return NetUtil.bytesToIpAddress(bytes);
        }
        Arrays.fill(bytes, IPV6_NETWORK_BYTES, bytes.length, (byte) 0);
        return NetUtil.bytesToIpAddress(bytes) + "/64";
    }

    /** Zero unless its buffer is full. Netty says "endless" of one whose output has been shut, and which holds nothing. */
    private static long overdueIn(@Nullable Channel channel) {
        long bytes = channel == null ? 0 : channel.bytesBeforeWritable();
        return bytes == Long.MAX_VALUE ? 0 : bytes;
    }

    /** Those that have been stalled longest go first, as they are the least likely to move again. */
    private void endStalls(Object holder) {
        List<Seat> stalled = new ArrayList<>();
        seats.computeIfPresent(holder, (same, held) -> {
            for (Seat seat : held) {
                if (seat.staysStalled()) {
                    stalled.add(seat);
                }
            }
            return held;
        });
        stalled.sort(Comparator.comparingLong(seat -> seat.looksStalled));
        long weight = 0;
        for (Seat seat : stalled) {
            weight += 1 + seat.overdue() / BYTES_PER_STALL;
            if (weight > quotas.limits().stalledConnections()) {
                seat.evict(holder, Limit.STALLED_CONNECTIONS);
            }
        }
    }

    /** One connection's place in the count. */
    final class Seat {
        private final Channel channel;
        /** A proxy's connection carries everybody's requests, so it is nobody's between them. */
        private final boolean proxied;
        /** Only the connection's event loop touches it. */
        private @Nullable Object holder;
        /** Whether it is between requests. Only its event loop touches it. */
        private boolean resting;
        /** Set when it comes to rest. Whoever clears it first has its place: its next request, or another connection. */
        private final AtomicBoolean vacant = new AtomicBoolean();

        private volatile boolean pausesAreStalls;
        /** The other end of its WebSocket. */
        private volatile @Nullable Channel app;
        /** Only the looker touches it. */
        private long looksStalled;

        private Seat(Channel channel, boolean proxied) {
            this.channel = channel;
            this.proxied = proxied;
        }

        /** Returns the decision, or a refusal in its place if its sender has too many connections. */
        Decision admit(HttpRequest request, Decision decision, InetAddress client) {
            if (resting && !vacant.getAndSet(false)) {
                holder = null;
            }
            resting = false;
            Caller caller = decision.caller();
            if (caller != null && ((holder instanceof Sender sender && sender.is(caller)) || takeAs(caller))) {
                return decision;
            }
            if (proxied || holder == null) {
                takeAsStranger(client);
            }
            if (caller == null) {
                return decision;
            }
            if (decision instanceof Decision.Later later) {
                later.decision().toCompletableFuture().cancel(false);
            }
            LimitException full = quotas.refusal(
                    Limit.CONNECTIONS,
                    Sender.of(caller),
                    "TooManyUserConnections",
                    "You may have " + quotas.limits().connections()
                            + " connections open at once, over all your sessions. Close some.");
            return new Decision.Pass(Visit.Refused.of(full, Fetches.wantsPage(request)));
        }

        /** Reactor Netty also turns reading off, on new connections and during its replies, and nothing piles up then. */
        void pausesAreStalls(boolean now) {
            if (pausesAreStalls != now) {
                pausesAreStalls = now;
            }
        }

        /** The app's end may outlast the client's, with bytes that the app has yet to take, and keeps the place. */
        void tunnelTo(Channel end) {
            app = end;
            var unused = end.closeFuture().addListener(closed -> leaveIfClosed());
        }

        /** The connection is between requests. */
        void rest() {
            if (proxied) {
                leave();
            } else if (!resting) {
                resting = true;
                vacant.set(true);
            }
        }

        /** An idle connection makes room, or a proxy that is not listed would fill a busy user's count with its pool. */
        private boolean takeAs(Caller caller) {
            Sender sender = Sender.of(caller);
            boolean[] taken = {false};
            seats.compute(sender, (same, before) -> {
                Set<Seat> held = before == null ? new LinkedHashSet<>() : before;
                boolean room = held.size() < quotas.limits().connections() || closeOneIdle(sender, held);
                taken[0] = room && held.add(this);
                return held;
            });
            if (taken[0]) {
                moveTo(sender);
            }
            return taken[0];
        }

        private boolean closeOneIdle(Sender sender, Set<Seat> held) {
            for (Seat seat : held) {
                if (seat.vacant.get() && seat.hasSentAll() && seat.vacant.getAndSet(false)) {
                    seat.onItsLoop(() -> {
                        if (seat.resting) {
                            quotas.met(Limit.CONNECTIONS, sender);
                            var unused = seat.channel.close();
                        }
                    });
                    return held.remove(seat);
                }
            }
            return false;
        }

        private boolean hasSentAll() {
            return channel.bytesBeforeUnwritable() >= channel.config().getWriteBufferHighWaterMark();
        }

        /** The oldest makes room. To refuse the newest would shut out everyone who shares an address with a flood. */
        private void takeAsStranger(InetAddress address) {
            String network = networkOf(address);
            if (network.equals(holder)) {
                return;
            }
            List<Seat> ousted = new ArrayList<>(0);
            seats.compute(network, (same, before) -> {
                Set<Seat> held = before == null ? new LinkedHashSet<>() : before;
                if (held.size() >= quotas.limits().anonymousConnections()) {
                    ousted.add(held.iterator().next());
                    held.remove(ousted.get(0));
                }
                held.add(this);
                return held;
            });
            moveTo(network);
            ousted.forEach(oldest -> oldest.evict(network, Limit.ANONYMOUS_CONNECTIONS));
        }

        private void moveTo(Object next) {
            leave();
            holder = next;
            leaveIfClosed(); // A request may be decided after its connection has closed.
        }

        private void leaveIfClosed() {
            Channel end = app;
            if (!channel.isOpen() && (end == null || !end.isOpen())) {
                leave();
            }
        }

        private void leave() {
            if (holder != null) {
                seats.computeIfPresent(holder, (same, held) -> held.remove(this) && held.isEmpty() ? null : held);
                holder = null;
            }
        }

        /** The relay stops reading from a client whose app does not take what it has sent. One look may be chance. */
        private boolean staysStalled() {
            boolean stalled =
                    overdue() > 0 || (pausesAreStalls && !channel.config().isAutoRead());
            looksStalled = stalled ? looksStalled + 1 : 0;
            return looksStalled > 1;
        }

        private long overdue() {
            return overdueIn(channel) + overdueIn(app);
        }

        /** Spares a connection that has passed to another holder meanwhile. */
        private void evict(Object from, Limit limit) {
            onItsLoop(() -> {
                if (from.equals(holder)) {
                    quotas.met(limit, from);
                    Channel end = app;
                    if (end != null && end.isOpen()) {
                        Hangups.reset(end);
                    }
                    if (channel.isOpen()) {
                        Hangups.reset(channel);
                    }
                }
            });
        }

        private void onItsLoop(Runnable task) {
            if (!channel.eventLoop().isShuttingDown()) {
                channel.eventLoop().execute(task);
            }
        }
    }
}

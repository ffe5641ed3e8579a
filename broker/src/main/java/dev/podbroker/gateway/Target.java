package dev.podbroker.gateway;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Refusal;
import dev.podbroker.identity.BrokerCookie;
import dev.podbroker.identity.Caller;
import dev.podbroker.identity.Keys;
import dev.podbroker.session.Admission;
import dev.podbroker.session.Instance;
import dev.podbroker.session.Route;
import dev.podbroker.session.Stamp;
import io.netty.channel.Channel;
import io.netty.channel.EventLoop;
import io.netty.channel.group.ChannelGroup;
import io.netty.channel.group.DefaultChannelGroup;
import io.netty.util.AsciiString;
import io.netty.util.concurrent.Future;
import io.netty.util.concurrent.GlobalEventExecutor;
import java.net.InetSocketAddress;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * One instance as the relay sees it. Connections belong to it and not to its address, so none outlives it to reach a pod
 * that is given the same address. An instance with routes has a further target for each endpoint, within its own
 * limits and lifetime.
 */
final class Target {
    /** Beyond this a request is answered with 503, so that one session cannot use up the gateway's descriptors. */
    static final int MOST_CONNECTIONS = 1024;

    /** Sent down the pipeline of each connection when the relay is done with the target. */
    record Ended(int webSocketCode) {}

    private record Access(App app, Caller owner, Optional<Refusal> refusal) {
        boolean wasFor(Caller other) {
            return owner.suspended() == other.suspended()
                    && owner.groups().equals(other.groups())
                    && owner.staleGroups().equals(other.staleGroups());
        }
    }

    private final Instance instance;
    private final InetSocketAddress address;
    private final @Nullable Target whole;
    private final String appCookie;
    private final Map<AsciiString, AsciiString> headers = new LinkedHashMap<>();
    private final ChannelGroup connections = new DefaultChannelGroup(GlobalEventExecutor.INSTANCE);
    private final Map<EventLoop, Deque<Upstream>> idle = new ConcurrentHashMap<>();
    private volatile @Nullable Access lastAccess;
    private volatile @Nullable RouteTable table;
    private volatile boolean used;
    private volatile boolean ended;

    Target(Instance instance, InetSocketAddress address, Keys keys) {
        this.instance = instance;
        this.address = address;
        this.whole = null;
        this.appCookie = BrokerCookie.nameForApp(instance.stamp().app());
        this.table = instance.routes() == null ? null : RouteTable.EMPTY;
        instance.headers(keys).forEach((name, value) -> headers.put(AsciiString.of(name), AsciiString.of(value)));
    }

    private Target(Target whole, Route.Endpoint endpoint) {
        this.instance = whole.instance;
        this.address = endpoint.address();
        this.whole = whole;
        this.appCookie = whole.appCookie;
        headers.putAll(whole.headers);
    }

    /** Null if every request goes to this target itself. */
    @Nullable
    RouteTable table() {
        return table;
    }

    boolean hasRoutesOf(Instance current) {
        RouteTable known = table;
        return known == null || known.routes().equals(current.routes());
    }

    /** Takes up the instance's routes, and returns the targets that none leads to any more. One call at a time. */
    List<Target> follow(Instance current) {
        RouteTable known = table;
        if (known == null) {
            return List.of();
        }
        RouteTable next =
                known.next(requireNonNullElse(current.routes(), List.of()), endpoint -> new Target(this, endpoint));
        table = next;
        return known.targets().values().stream()
                .filter(target -> !next.targets().containsValue(target))
                .toList();
    }

    /** A pod keeps its UID when it is given a new address, and the old one may go to a stranger. */
    boolean is(Instance current) {
        return current.uid().equals(instance.uid()) && address.equals(current.address());
    }

    String sessionId() {
        return instance.sessionId();
    }

    InetSocketAddress address() {
        return address;
    }

    Map<AsciiString, AsciiString> headers() {
        return headers;
    }

    String appCookie() {
        return appCookie;
    }

    Stamp.Serving serving() {
        return instance.stamp().serving();
    }

    boolean seesItselfAtRoot() {
        return instance.stamp().serving().basePath().equals("/");
    }

    /** Remembers the last answer, since an access list may hold thousands of patterns.  */
    @SuppressWarnings("ReferenceEquality") // The catalog hands out the same App until it changes.
    Optional<Refusal> access(App app, Caller owner) {
        Access access = lastAccess;
        if (access == null || access.app() != app || !access.wasFor(owner)) {
            access = new Access(app, owner, Admission.ofAccess(app, owner));
            lastAccess = access;
        }
        return access.refusal();
    }

    /** A page that polls in the background is not in use. */
    void noteRequest(Arrival arrival, boolean page) {
        if (!arrival.isRead() || (page && Fetches.isVisit(arrival.request()))) {
            markUsed();
        }
    }

    void markUsed() {
        if (whole != null) {
            whole.markUsed();
        } else if (!used) {
            used = true;
        }
    }

    /** Whether the session has had traffic that counts as use since the last call. */
    boolean takeUse() {
        boolean was = used;
        if (was) {
            used = false;
        }
        return was && instance.stamp().serving().useSigns().traffic();
    }

    /** The connections that wait for a request. Only {@code loop} may touch them. */
    Deque<Upstream> idleOn(EventLoop loop) {
        return idle.computeIfAbsent(loop, absent -> new ArrayDeque<>());
    }

    boolean full() {
        return whole == null ? connections.size() >= MOST_CONNECTIONS : whole.full();
    }

    void adopt(Channel connection) {
        connections.add(connection);
        if (whole != null) {
            whole.adopt(connection);
        }
    }

    boolean ended() {
        return ended || (whole != null && whole.ended);
    }

    /** Returns a future for the closing of all connections. */
    Future<Void> end(int webSocketCode) {
        ended = true;
        Ended event = new Ended(webSocketCode);
        connections.forEach(connection -> connection.pipeline().fireUserEventTriggered(event));
        return connections.newCloseFuture();
    }
}

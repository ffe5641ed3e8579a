package dev.podbroker.gateway;

import static java.util.Objects.requireNonNull;

import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelPromise;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.util.ReferenceCountUtil;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Stands in each client connection, between the HTTP codec and Reactor Netty's own handlers. It gives one request at a
 * time its {@link Turn}, and ends a connection that keeps it waiting.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A write that fails shows as a connection that closes.
final class FrontDoor extends ChannelDuplexHandler {
    static final String NAME = "frontDoor";
    static final String LOOKOUT = "lookout";

    private static final Logger log = LoggerFactory.getLogger(FrontDoor.class);

    /** Parts of pipelined requests that may wait for their turn. Beyond that the connection is closed. */
    private static final int MOST_WAITING = 256;

    private final Doorman doorman;
    private final TrustedProxies proxies;
    private final HeaderRules rules;
    private final Patience patience;
    private final Traffic traffic;
    private final Drain drain;
    private final Occupancy.Seat seat;
    private final Watchdog watchdog;
    private final Deque<HttpObject> waiting = new ArrayDeque<>(2);

    @SuppressWarnings("NullAway.Init") // Netty sets this before it calls anything else.
    private ChannelHandlerContext context;

    private @Nullable Peer peer;
    /** Where the latest request came from. */
    private @Nullable InetAddress sender;
    /** The latest request, whose body may still arrive after its reply. */
    private @Nullable Turn turn;
    /** The connection is new, or a request's first bytes have come. */
    private boolean headDue = true;

    private boolean closing;
    /** The last reply has been sent, and the client has yet to close its side. */
    private boolean lingering;

    FrontDoor(
            Doorman doorman,
            TrustedProxies proxies,
            HeaderRules rules,
            Patience patience,
            Traffic traffic,
            Drain drain,
            Occupancy.Seat seat) {
        this.doorman = doorman;
        this.proxies = proxies;
        this.rules = rules;
        this.patience = patience;
        this.traffic = traffic;
        this.drain = drain;
        this.seat = seat;
        this.watchdog = new Watchdog(patience.tick(), this::checkPermit, this::currentLimit, this::onSilence);
    }

    /** Stands before the codec, which says nothing of a head until it is whole. */
    ChannelHandler lookout() {
        return new ChannelInboundHandlerAdapter() {
            @Override
            public void channelRead(ChannelHandlerContext before, Object bytes) {
                if (!headDue && !closing && turn != null && turn.over()) {
                    headDue = true;
                    noteProgress();
                }
                before.fireChannelRead(bytes);
            }
        };
    }

    @Override
    public void handlerAdded(ChannelHandlerContext added) {
        context = added;
        watchdog.start(added.executor());
    }

    @Override
    public void handlerRemoved(ChannelHandlerContext removed) {
        watchdog.stop();
        waiting.forEach(ReferenceCountUtil::release);
        waiting.clear();
    }

    @Override
    public void channelRead(ChannelHandlerContext ignored, Object message) {
        if (closing || !(message instanceof HttpObject part)) {
            ReferenceCountUtil.release(message);
        } else if (waiting.isEmpty() && mayTake(part)) {
            take(part);
        } else {
            waiting.add(part);
            pauseReading();
            if (waiting.size() > MOST_WAITING) {
                closing = true;
                context.close();
            }
        }
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext ignored) {
        if (turn == null) {
            context.fireChannelReadComplete();
        } else {
            turn.flushBody();
        }
    }

    /** Sees the web layer's replies go by. The relay writes from here on, and does not pass this way. */
    @Override
    public void write(ChannelHandlerContext ignored, Object message, ChannelPromise promise) {
        noteProgress();
        if (turn == null) {
            context.write(message, promise);
        } else {
            turn.writeForWeb(message, promise);
        }
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext ignored) {
        if (context.channel().isWritable()) {
            noteProgress();
            if (turn != null) {
                turn.onClientWritable();
            }
            next();
        }
        context.fireChannelWritabilityChanged();
    }

    @Override
    public void channelInactive(ChannelHandlerContext ignored) {
        closing = true;
        if (turn != null) {
            turn.abandon();
        }
        context.fireChannelInactive();
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext ignored, Throwable cause) {
        if (!(cause instanceof IOException || cause instanceof DecoderException)) {
            log.warn("Closing a connection after an error", cause);
        }
        closing = true;
        context.close();
    }

    void noteProgress() {
        watchdog.reset();
    }

    /** Takes a part of an app's reply as progress, and counts it. */
    void noteReply(HttpObject part) {
        noteProgress();
        if (part instanceof HttpContent body) {
            traffic.toClient(body.content().readableBytes());
        } else if (part instanceof HttpResponse head && head.decoderResult().isSuccess()) {
            traffic.replied(head.status().code());
        }
    }

    /** Counts the connection against whoever sent the request, and returns a refusal if they have too many. */
    Decision admit(HttpRequest request, Decision decision) {
        return seat.admit(request, decision, requireNonNull(sender));
    }

    Traffic traffic() {
        return traffic;
    }

    /** Whether a reply that begins now must say that it is the connection's last. */
    boolean draining() {
        return drain.begun();
    }

    /** Ends the connection if it is between requests. Returns whether it holds something that is worth waiting for. */
    boolean windDown() {
        if (!closing && turn != null && turn.over() && !headDue && waiting.isEmpty()) {
            afterReply(context.writeAndFlush(Unpooled.EMPTY_BUFFER), false);
        }
        return closing ? !lingering : turn != null && !turn.endless();
    }

    /** For when what has been read is not being taken. If that lasts, the connection counts as stalled. */
    void pauseReading() {
        context.channel().config().setAutoRead(false);
        seat.pausesAreStalls(true);
    }

    /** Whether a reply is owed, or has yet to be sent. */
    boolean replying() {
        return closing ? !lingering : turn != null && turn.replying();
    }

    /** Reads on, unless requests are waiting for their turn already. */
    void resumeReading() {
        if (waiting.isEmpty()) {
            context.channel().config().setAutoRead(true);
            seat.pausesAreStalls(false);
        }
    }

    void afterReply(ChannelFuture written, boolean keep) {
        if (keep) {
            next();
            return;
        }
        closing = true;
        Hangups.gently(written);
        written.addListener(done -> {
            lingering = true;
            noteProgress();
        });
    }

    void becomeTunnel(HttpResponse upgrade, Upstream upstream, Decision.Relay relay) {
        if (waiting.isEmpty()) {
            seat.tunnelTo(upstream.channel());
            Tunnel.open(context, upgrade, upstream, relay, patience, traffic);
        } else {
            upstream.close(); // The client did not wait for the 101.
            relay.permit().closed();
            context.close();
        }
    }

    /** A client that has not taken the last reply gets no more to pile up behind it. */
    private boolean busy() {
        return (turn != null && turn.replying()) || !context.channel().isWritable();
    }

    private boolean mayTake(HttpObject part) {
        return !(part instanceof HttpRequest && busy());
    }

    private void take(HttpObject part) {
        if (part instanceof HttpRequest request) {
            begin(request);
        } else {
            requireNonNull(turn).take((HttpContent) part);
            restIfIdle(); // The reply may have come first.
        }
    }

    private void begin(HttpRequest request) {
        noteProgress();
        headDue = false;
        if (peer == null) {
            peer = new Peer(((InetSocketAddress) context.channel().remoteAddress()).getAddress(), proxies);
        }
        InetAddress client = peer.clientOf(request.headers());
        sender = client;
        turn = new Turn(this, context, request, peer.textOf(client), rules);
        Decision objection = Syntax.objectionTo(request);
        turn.carryOut(request, objection != null ? objection : doorman.decide(request, peer.address(), client));
    }

    /** Turns to the next request, if its time has come. */
    private void next() {
        if (busy() || closing) {
            return;
        }
        if (waiting.isEmpty()) {
            restIfIdle();
            resumeReading();
        } else {
            // Later, so that whoever wrote the last reply has finished with it.
            context.executor().execute(this::takeWaiting);
        }
    }

    private void takeWaiting() {
        try {
            while (!closing && !waiting.isEmpty() && mayTake(waiting.peek())) {
                HttpObject part = waiting.remove();
                resumeReading(); // First, as whoever takes the part may want to pause again.
                take(part);
            }
            channelReadComplete(context);
        } catch (RuntimeException e) {
            exceptionCaught(context, e);
        }
    }

    private void checkPermit() {
        if (turn != null) {
            turn.checkPermit();
            restIfIdle();
        }
    }

    private void restIfIdle() {
        if (turn != null && turn.over() && !closing && !busy()) {
            seat.rest();
        }
    }

    private Duration currentLimit() {
        if (closing) {
            return lingering ? patience.firstRequest() : patience.silentExchange();
        }
        if (turn != null && turn.replying()) {
            return turn.awaitsBody() ? patience.bodyStep() : patience.silentExchange();
        }
        // A client that is still taking the last reply may have been kept from sending the rest of its next head.
        boolean idle = turn != null && turn.over() && (!headDue || busy());
        return idle ? patience.nextRequest() : patience.firstRequest();
    }

    private void onSilence(Duration limit) {
        if (closing && !lingering) {
            Hangups.reset(context.channel());
        } else if (turn != null) {
            turn.onSilence(limit);
        } else {
            context.close();
        }
    }
}

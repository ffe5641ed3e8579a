package dev.podbroker.gateway;

import dev.podbroker.catalog.Durations;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPipeline;
import io.netty.channel.ChannelPromise;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.DefaultHttpRequest;
import io.netty.handler.codec.http.EmptyHttpHeaders;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpStatusClass;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.util.NetUtil;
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
import reactor.netty.NettyPipeline;

/**
 * Stands in each client connection, between the HTTP codec and Reactor Netty's own handlers. It takes one request at a
 * time, and either relays it or lets it through to the web layer.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A write that fails shows as a connection that closes.
final class FrontDoor extends ChannelDuplexHandler {
    private static final Logger log = LoggerFactory.getLogger(FrontDoor.class);

    /** Parts of pipelined requests that may wait for their turn. Beyond that the connection is closed. */
    private static final int MOST_WAITING = 256;

    private enum Body {
        /** No request is being read. */
        NONE,
        /** Until the request is decided. */
        KEPT,
        TO_WEB,
        TO_APP,
        DISCARDED
    }

    private final Doorman doorman;
    private final HeaderRules rules;
    private final Patience patience;
    private final Watchdog watchdog;
    private final Deque<HttpObject> waiting = new ArrayDeque<>(2);

    @SuppressWarnings("NullAway.Init") // Netty sets these before it calls anything else.
    private ChannelHandlerContext context;

    private @Nullable InetAddress peer;
    private String peerText = "";
    private @Nullable Exchange exchange;
    private @Nullable Deferral deferral;
    private Permit permit = Permit.ALWAYS;
    private Body body = Body.NONE;
    private boolean used;
    private boolean replying;
    private boolean closing;
    /** The last reply has been sent, and the client has yet to close its side. */
    private boolean lingering;

    // Of the current request.
    private boolean head;
    private boolean keepAlive;
    private boolean expectsContinue;

    FrontDoor(Doorman doorman, HeaderRules rules, Patience patience) {
        this.doorman = doorman;
        this.rules = rules;
        this.patience = patience;
        this.watchdog = new Watchdog(patience.tick(), this::checkPermit, this::currentLimit, this::onSilence);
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
            context.channel().config().setAutoRead(false);
            if (waiting.size() > MOST_WAITING) {
                context.close();
            }
        }
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext ignored) {
        if (exchange != null) {
            exchange.flushRequest();
        } else {
            context.fireChannelReadComplete();
        }
    }

    /** Sees the web layer's replies go by. The relay writes from here on, and does not pass this way. */
    @Override
    public void write(ChannelHandlerContext ignored, Object message, ChannelPromise promise) {
        noteProgress();
        if (message instanceof HttpResponse reply) {
            if (reply.status().codeClass() == HttpStatusClass.INFORMATIONAL) {
                expectsContinue = false;
                context.write(message, promise);
                return;
            }
            // A client that waits for a 100 may or may not send its body now, so the connection cannot go on.
            keepAlive &= HttpUtil.isKeepAlive(reply) && !(expectsContinue && body != Body.NONE);
            if (!keepAlive) {
                HttpUtil.setKeepAlive(reply, false);
            }
        }
        if (message instanceof LastHttpContent) {
            endResponse(context.write(message, promise.unvoid()), keepAlive);
        } else {
            context.write(message, promise);
        }
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext ignored) {
        if (context.channel().isWritable()) {
            noteProgress();
            if (exchange != null) {
                exchange.onClientWritable();
            }
            next();
        }
        context.fireChannelWritabilityChanged();
    }

    @Override
    public void channelInactive(ChannelHandlerContext ignored) {
        closing = true;
        if (exchange != null) {
            exchange.abandon();
            exchange = null;
        }
        if (deferral != null) {
            deferral.cancel();
            deferral = null;
        }
        context.fireChannelInactive();
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext ignored, Throwable cause) {
        if (!(cause instanceof IOException || cause instanceof DecoderException)) {
            log.warn("Closing a connection after an error", cause);
        }
        context.close();
    }

    void noteProgress() {
        watchdog.reset();
    }

    /** Reads on, unless requests are waiting for their turn already. */
    void resumeReading() {
        if (waiting.isEmpty()) {
            context.channel().config().setAutoRead(true);
        }
    }

    void endResponse(ChannelFuture written, boolean keep) {
        exchange = null;
        permit = Permit.ALWAYS;
        replying = false;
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

    /** Has the web layer answer in the app's place. What is left of the request's body goes nowhere. */
    void show(Visit visit) {
        exchange = null;
        permit = Permit.ALWAYS;
        body = body == Body.NONE ? Body.NONE : Body.DISCARDED;
        // Always kept alive, since the web layer would close at once, even with an upload unread.
        HttpRequest standIn =
                new DefaultHttpRequest(HttpVersion.HTTP_1_1, head ? HttpMethod.HEAD : HttpMethod.GET, Visits.PATH);
        standIn.headers().set(HttpHeaderNames.HOST, "localhost");
        context.channel().attr(Visits.KEY).set(visit);
        context.fireChannelRead(standIn);
        context.fireChannelRead(LastHttpContent.EMPTY_LAST_CONTENT);
        context.fireChannelReadComplete();
        resumeReading();
    }

    void becomeTunnel(HttpResponse upgrade, Upstream upstream, Decision.Relay relay) {
        exchange = null;
        if (!waiting.isEmpty()) {
            upstream.close(); // The client did not wait for the 101.
            relay.permit().closed();
            context.close();
            return;
        }
        context.writeAndFlush(new DefaultFullHttpResponse(
                HttpVersion.HTTP_1_1,
                upgrade.status(),
                Unpooled.EMPTY_BUFFER,
                upgrade.headers(),
                EmptyHttpHeaders.INSTANCE));
        Tunnel tunnel = new Tunnel(context.channel(), upstream.channel(), relay, patience);
        ChannelPipeline pipeline = context.pipeline();
        pipeline.replace(this, "tunnel", tunnel.clientEnd());
        pipeline.remove(NettyPipeline.HttpTrafficHandler); // It drops whatever is written outside a response.
        pipeline.remove(NettyPipeline.HttpCodec);
        upstream.handOver(tunnel.appEnd());
    }

    /** A client that has not taken the last reply gets no more to pile up behind it. */
    private boolean busy() {
        return replying || !context.channel().isWritable();
    }

    private boolean mayTake(HttpObject part) {
        return !(part instanceof HttpRequest && busy());
    }

    private void take(HttpObject part) {
        if (part instanceof HttpRequest request) {
            begin(request);
        } else if (part.decoderResult().isFailure() && deferral == null) {
            onBrokenBody(part);
        } else {
            onBody((HttpContent) part);
        }
    }

    private void begin(HttpRequest request) {
        noteProgress();
        used = true;
        replying = true;
        head = request.method().equals(HttpMethod.HEAD);
        keepAlive = request.protocolVersion().equals(HttpVersion.HTTP_1_1) && HttpUtil.isKeepAlive(request);
        expectsContinue = HttpUtil.is100ContinueExpected(request);
        carryOut(request, decide(request));
    }

    private void carryOut(HttpRequest request, Decision decision) {
        body = Body.DISCARDED;
        if (decision instanceof Decision.Relay relay) {
            permit = relay.permit();
            body = Body.TO_APP;
            exchange = new Exchange(this, context, request, relay, keepAlive, peerText, rules);
            exchange.start();
        } else if (decision instanceof Decision.Pass pass && pass.visit() instanceof Visit.Own) {
            permit = pass.permit();
            body = Body.TO_WEB;
            context.channel().attr(Visits.KEY).set(pass.visit());
            context.fireChannelRead(request);
        } else if (decision instanceof Decision.Pass pass) {
            show(pass.visit());
        } else if (decision instanceof Decision.Answer answer) {
            ReferenceCountUtil.release(request);
            endResponse(context.writeAndFlush(Replies.render(answer)), false);
        } else if (decision instanceof Decision.Later later) {
            Deferral held = new Deferral(request, later);
            body = Body.KEPT;
            deferral = held;
            held.whenDecided(context.executor(), decided -> resume(held, decided));
        }
    }

    private void resume(Deferral held, Decision decision) {
        deferral = null;
        noteProgress();
        try {
            resumeReading(); // First, as whoever takes the body may want to pause again.
            carryOut(held.request(), decision);
        } catch (RuntimeException e) {
            body = Body.DISCARDED;
            exceptionCaught(context, e);
        }
        held.parts().forEach(this::take);
        channelReadComplete(context);
    }

    private Decision decide(HttpRequest request) {
        Decision objection = Syntax.objectionTo(request);
        if (objection != null) {
            return objection;
        }
        if (peer == null) {
            peer = ((InetSocketAddress) context.channel().remoteAddress()).getAddress();
            peerText = NetUtil.toAddressString(peer);
        }
        return doorman.decide(request, peer, peer);
    }

    private void onBody(HttpContent part) {
        Body destination = body;
        if (part instanceof LastHttpContent) {
            body = Body.NONE;
        }
        // A body that has been answered already earns no more time, or it could be sent for ever.
        if (replying || body == Body.NONE) {
            noteProgress();
        }
        if (destination == Body.TO_APP && exchange != null) {
            exchange.onRequestPart(part);
        } else if (destination == Body.TO_WEB) {
            context.fireChannelRead(part);
        } else if (destination == Body.KEPT && deferral != null) {
            if (!deferral.keep(part)) {
                context.channel().config().setAutoRead(false);
            }
        } else {
            part.release();
        }
    }

    /** Nothing more can be read from this connection. */
    private void onBrokenBody(HttpObject part) {
        ReferenceCountUtil.release(part);
        keepAlive = false;
        if (exchange != null) {
            exchange.fail(400, "BadRequest", "The request's chunks are malformed.");
        } else if (!replying) {
            endResponse(context.writeAndFlush(Unpooled.EMPTY_BUFFER), false);
        } else if (body == Body.TO_WEB) {
            context.close();
        }
    }

    /** Turns to the next request, if its time has come. */
    private void next() {
        if (busy() || closing) {
            return;
        }
        if (waiting.isEmpty()) {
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
        if (Permit.stillHolds(permit)) {
            return;
        }
        keepAlive = false;
        if (exchange != null) {
            exchange.fail(403, "AccessEnded", "Your access ended while this request was under way.");
        } else {
            context.close();
        }
    }

    private Duration currentLimit() {
        if (replying || (closing && !lingering)) {
            return patience.silentExchange();
        }
        return used && !lingering && body == Body.NONE ? patience.nextRequest() : patience.firstRequest();
    }

    private void onSilence(Duration limit) {
        if (exchange != null && exchange.awaitsClient()) {
            keepAlive = false;
            exchange.fail(408, "RequestTimedOut", "The request stood still for " + Durations.format(limit) + ".");
        } else if (exchange != null) {
            exchange.fail(504, "AppTimedOut", "The app sent nothing for " + Durations.format(limit) + ".");
        } else if (closing && !lingering) {
            Hangups.reset(context.channel());
        } else {
            context.close();
        }
    }
}

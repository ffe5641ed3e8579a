package dev.podbroker.gateway;

import static java.util.Objects.requireNonNull;

import dev.podbroker.catalog.Durations;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPipeline;
import io.netty.channel.ChannelPromise;
import io.netty.channel.socket.DuplexChannel;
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
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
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
        TO_WEB,
        TO_APP,
        DISCARDED
    }

    private final Doorman doorman;
    private final HeaderRules rules;
    private final Patience patience;
    private final Deque<HttpObject> waiting = new ArrayDeque<>(2);

    @SuppressWarnings("NullAway.Init") // Netty sets these before it calls anything else.
    private ChannelHandlerContext context;

    private @Nullable InetAddress peer;
    private String peerText = "";
    private @Nullable Future<?> ticker;
    private @Nullable Exchange exchange;
    private Body body = Body.NONE;
    private boolean replying;
    private boolean closing;
    private boolean used;
    private int quietTicks;

    FrontDoor(Doorman doorman, HeaderRules rules, Patience patience) {
        this.doorman = doorman;
        this.rules = rules;
        this.patience = patience;
    }

    @Override
    public void handlerAdded(ChannelHandlerContext added) {
        context = added;
        long tick = patience.tick().toMillis();
        ticker = added.executor().scheduleWithFixedDelay(this::tick, tick, tick, TimeUnit.MILLISECONDS);
    }

    @Override
    public void handlerRemoved(ChannelHandlerContext removed) {
        requireNonNull(ticker).cancel(false);
        waiting.forEach(ReferenceCountUtil::release);
        waiting.clear();
    }

    @Override
    public void channelRead(ChannelHandlerContext ignored, Object message) {
        if (closing || !(message instanceof HttpObject part)) {
            ReferenceCountUtil.release(message);
        } else if (waiting.isEmpty() && !(part instanceof HttpRequest && busy())) {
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
        quietTicks = 0;
        boolean last = message instanceof LastHttpContent
                && !(message instanceof HttpResponse head
                        && head.status().codeClass() == HttpStatusClass.INFORMATIONAL);
        context.write(message, promise);
        if (last) {
            replying = false;
            next();
        }
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext ignored) {
        if (context.channel().isWritable()) {
            quietTicks = 0;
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
        context.fireChannelInactive();
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext ignored, Throwable cause) {
        if (!(cause instanceof IOException)) {
            log.warn("Closing a connection after an error", cause);
        }
        context.close();
    }

    void noteProgress() {
        quietTicks = 0;
    }

    /** Ends a reply that did not come from the web layer. */
    void endResponse(ChannelFuture written, boolean keepAlive) {
        exchange = null;
        replying = false;
        if (keepAlive && body == Body.NONE) {
            next();
        } else if (body == Body.NONE) {
            closing = true;
            written.addListener(ChannelFutureListener.CLOSE);
        } else {
            // Closing with an upload unread would reset the connection, and could take the reply with it.
            closing = true;
            context.channel().config().setAutoRead(true);
            written.addListener(done -> ((DuplexChannel) context.channel()).shutdownOutput());
        }
    }

    /** Has the web layer answer in the app's place. */
    void refuse(Visit visit, boolean head, boolean keepAlive) {
        exchange = null;
        boolean whole = body == Body.NONE;
        body = whole ? Body.NONE : Body.DISCARDED;
        showVisit(visit, head, keepAlive && whole);
    }

    void becomeTunnel(HttpResponse upgrade, Upstream upstream, Target target) {
        exchange = null;
        if (!waiting.isEmpty()) {
            upstream.close(); // The client did not wait for the 101.
            context.close();
            return;
        }
        context.writeAndFlush(new DefaultFullHttpResponse(
                HttpVersion.HTTP_1_1,
                upgrade.status(),
                Unpooled.EMPTY_BUFFER,
                upgrade.headers(),
                EmptyHttpHeaders.INSTANCE));
        Tunnel tunnel = new Tunnel(context.channel(), upstream.channel(), target, patience.keepAlive());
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

    private void take(HttpObject part) {
        quietTicks = 0;
        if (part.decoderResult().isFailure()) {
            ReferenceCountUtil.release(part);
            if (part instanceof HttpRequest) {
                body = Body.DISCARDED;
                answer(Replies.toMalformed(part.decoderResult().cause()));
            } else {
                context.close();
            }
        } else if (part instanceof HttpRequest request) {
            begin(request);
        } else {
            Body destination = body;
            if (part instanceof LastHttpContent) {
                body = Body.NONE;
            }
            if (destination == Body.TO_APP && exchange != null) {
                exchange.onRequestPart((HttpContent) part);
            } else if (destination == Body.TO_WEB) {
                context.fireChannelRead(part);
            } else {
                ReferenceCountUtil.release(part);
            }
        }
    }

    private void begin(HttpRequest request) {
        used = true;
        replying = true;
        body = Body.DISCARDED;
        if (peer == null) {
            peer = ((InetSocketAddress) context.channel().remoteAddress()).getAddress();
            peerText = NetUtil.toAddressString(peer);
        }
        Decision decision =
                Replies.toUnclearFraming(request).orElseGet(() -> doorman.decide(request, requireNonNull(peer)));
        boolean keepAlive =
                HttpUtil.isKeepAlive(request) && request.protocolVersion().equals(HttpVersion.HTTP_1_1);
        if (decision instanceof Decision.Relay relay) {
            body = Body.TO_APP;
            context.channel().config().setAutoRead(true);
            exchange = new Exchange(this, context, request, relay, peerText, rules);
            exchange.start();
        } else if (decision instanceof Decision.Pass pass && pass.visit() instanceof Visit.Own) {
            body = Body.TO_WEB;
            context.channel().attr(Visits.KEY).set(pass.visit());
            context.fireChannelRead(request);
        } else if (decision instanceof Decision.Pass pass) {
            // A client that waits for a 100 may or may not send its body now, so the connection cannot go on.
            showVisit(
                    pass.visit(),
                    request.method().equals(HttpMethod.HEAD),
                    keepAlive && !HttpUtil.is100ContinueExpected(request));
        } else if (decision instanceof Decision.Answer answer) {
            answer(answer);
        }
    }

    private void answer(Decision.Answer answer) {
        endResponse(context.writeAndFlush(Replies.render(answer)), false);
    }

    private void showVisit(Visit visit, boolean head, boolean keepAlive) {
        HttpRequest stand =
                new DefaultHttpRequest(HttpVersion.HTTP_1_1, head ? HttpMethod.HEAD : HttpMethod.GET, Visits.PATH);
        stand.headers().set(HttpHeaderNames.HOST, "localhost");
        HttpUtil.setKeepAlive(stand, keepAlive);
        context.channel().attr(Visits.KEY).set(visit);
        context.fireChannelRead(stand);
        context.fireChannelRead(LastHttpContent.EMPTY_LAST_CONTENT);
        context.fireChannelReadComplete();
    }

    /** Turns to the next request, if its time has come. */
    private void next() {
        if (busy() || closing) {
            return;
        }
        if (waiting.isEmpty()) {
            context.channel().config().setAutoRead(true);
            return;
        }
        // Later, so that whoever wrote the last reply has finished with it.
        context.executor().execute(() -> {
            while (!closing && !waiting.isEmpty() && !(waiting.peek() instanceof HttpRequest && busy())) {
                take(waiting.remove());
            }
            channelReadComplete(context);
        });
    }

    private void tick() {
        Duration limit;
        if (closing && body != Body.NONE) {
            limit = patience.firstRequest();
        } else if (replying || closing) {
            limit = patience.silentExchange();
        } else {
            limit = used ? patience.nextRequest() : patience.firstRequest();
        }
        if (patience.tick().multipliedBy(quietTicks++).compareTo(limit) < 0) {
            return;
        }
        if (exchange != null) {
            quietTicks = 0;
            exchange.fail(504, "AppTimedOut", "The app sent nothing for " + Durations.format(limit) + ".");
        } else {
            context.close();
        }
    }
}

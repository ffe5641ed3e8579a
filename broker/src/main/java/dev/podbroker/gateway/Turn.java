package dev.podbroker.gateway;

import dev.podbroker.catalog.Durations;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPromise;
import io.netty.handler.codec.http.DefaultHttpRequest;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpStatusClass;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.util.ReferenceCountUtil;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** One request on a client connection. It carries out the decision, and sends the body where that leads. */
@SuppressWarnings("FutureReturnValueIgnored") // A write that fails shows as a connection that closes.
final class Turn {
    private final FrontDoor door;
    private final ChannelHandlerContext context;
    private final String client;
    private final HeaderRules rules;
    private final boolean head;

    // The body goes to one of these three, or else nowhere.
    private @Nullable Exchange exchange;
    private @Nullable Deferral deferral;
    private boolean toWeb;

    private Permit permit = Permit.ALWAYS;
    private boolean keepAlive;
    private boolean expectsContinue;
    private boolean replying = true;
    private boolean bodyComplete;
    private boolean endless;
    private int bytesSinceProgress;

    /** Takes the client's address as an app is to see it. */
    Turn(FrontDoor door, ChannelHandlerContext context, HttpRequest request, String client, HeaderRules rules) {
        this.door = door;
        this.context = context;
        this.client = client;
        this.rules = rules;
        this.head = request.method().equals(HttpMethod.HEAD);
        this.keepAlive = request.protocolVersion().equals(HttpVersion.HTTP_1_1) && HttpUtil.isKeepAlive(request);
        this.expectsContinue = HttpUtil.is100ContinueExpected(request);
    }

    boolean replying() {
        return replying;
    }

    boolean over() {
        return !replying && bodyComplete;
    }

    /** Whether the reply is one of our own event streams, which a browser takes up again by itself. */
    boolean endless() {
        return endless && replying;
    }

    /** Whether nothing but the client holds the request up. */
    boolean awaitsBody() {
        return exchange != null ? exchange.awaitsBody() : toWeb && !bodyComplete;
    }

    void carryOut(HttpRequest request, Decision decided) {
        Decision decision = door.admit(request, decided);
        if (decision instanceof Decision.Relay relay) {
            permit = relay.permit();
            exchange = new Exchange(door, this, context, request, relay, keepAlive, client, rules);
            exchange.start();
        } else if (decision instanceof Decision.Pass pass && pass.visit() instanceof Visit.Own) {
            permit = pass.permit();
            toWeb = true;
            context.channel().attr(Visits.KEY).set(pass.visit());
            context.fireChannelRead(request);
        } else if (decision instanceof Decision.Pass pass) {
            show(pass.visit());
        } else if (decision instanceof Decision.Answer answer) {
            ReferenceCountUtil.release(request);
            endReply(context.writeAndFlush(Replies.render(answer)), false);
        } else if (decision instanceof Decision.Later later) {
            Deferral held = new Deferral(request, later);
            deferral = held;
            held.whenDecided(context.executor(), outcome -> resume(held, outcome));
        }
    }

    void take(HttpContent part) {
        if (deferral != null) {
            if (!deferral.keep(part)) {
                context.channel().config().setAutoRead(false);
            }
            return;
        }
        if (part.decoderResult().isFailure()) {
            part.release();
            onBrokenBody();
            return;
        }
        bodyComplete = part instanceof LastHttpContent;
        // A trickle earns no more time, nor does a body that has been answered already, or it could go on for ever.
        bytesSinceProgress += replying ? part.content().readableBytes() : 0;
        if (bodyComplete || bytesSinceProgress >= Patience.BODY_STEP_BYTES) {
            bytesSinceProgress = 0;
            door.noteProgress();
        }
        if (exchange != null) {
            door.traffic().toApp(part.content().readableBytes());
            exchange.onRequestPart(part);
        } else if (toWeb) {
            context.fireChannelRead(part);
        } else {
            part.release();
        }
    }

    void flushBody() {
        if (exchange != null) {
            exchange.flushRequest();
        } else {
            context.fireChannelReadComplete();
        }
    }

    void writeForWeb(Object message, ChannelPromise promise) {
        if (message instanceof HttpResponse reply) {
            if (reply.status().codeClass() == HttpStatusClass.INFORMATIONAL) {
                expectsContinue = false;
                context.write(message, promise);
                return;
            }
            // A client that waits for a 100 may or may not send its body now, so the connection cannot go on.
            keepAlive &= HttpUtil.isKeepAlive(reply) && !(expectsContinue && !bodyComplete) && !door.draining();
            endless = reply.headers().contains(HttpHeaderNames.CONTENT_TYPE, HttpHeaderValues.TEXT_EVENT_STREAM, true);
            if (!keepAlive) {
                HttpUtil.setKeepAlive(reply, false);
            }
        }
        if (message instanceof LastHttpContent) {
            endReply(context.write(message, promise.unvoid()), keepAlive);
        } else {
            context.write(message, promise);
        }
    }

    void onClientWritable() {
        if (exchange != null) {
            exchange.onClientWritable();
        }
    }

    void endReply(ChannelFuture written, boolean keep) {
        exchange = null;
        permit = Permit.ALWAYS;
        replying = false;
        door.afterReply(written, keep);
    }

    /** Has the web layer answer in the app's place. What is left of the request's body goes nowhere. */
    void show(Visit visit) {
        exchange = null;
        permit = Permit.ALWAYS;
        // Always kept alive, since the web layer would close at once, even with an upload unread.
        HttpRequest standIn =
                new DefaultHttpRequest(HttpVersion.HTTP_1_1, head ? HttpMethod.HEAD : HttpMethod.GET, Visits.PATH);
        standIn.headers().set(HttpHeaderNames.HOST, "localhost");
        context.channel().attr(Visits.KEY).set(visit);
        context.fireChannelRead(standIn);
        context.fireChannelRead(LastHttpContent.EMPTY_LAST_CONTENT);
        context.fireChannelReadComplete();
        door.resumeReading();
    }

    void checkPermit() {
        if (!Permit.stillHolds(permit)) {
            cut(403, "AccessEnded", "Your access ended while this request was under way.");
        }
    }

    void onSilence(Duration limit) {
        String time = Durations.format(limit);
        if (exchange == null || exchange.awaitsBody()) {
            cut(408, "RequestTimedOut", "Less than 1 KiB of the request's body arrived in " + time + ".");
        } else {
            exchange.fail(504, "AppTimedOut", "The app sent nothing for " + time + ".");
        }
    }

    /** The client has gone. */
    void abandon() {
        if (exchange != null) {
            exchange.abandon();
            exchange = null;
        }
        if (deferral != null) {
            deferral.cancel();
            deferral = null;
        }
    }

    private void resume(Deferral held, Decision decision) {
        deferral = null;
        door.noteProgress();
        door.resumeReading(); // First, as whoever takes the body may want to pause again.
        try {
            carryOut(held.request(), decision);
        } catch (RuntimeException e) {
            door.exceptionCaught(context, e);
        }
        held.parts().forEach(this::take);
        flushBody();
    }

    /** Ends the connection, with an answer where the relay can still give one. */
    private void cut(int status, String reason, String message) {
        keepAlive = false;
        if (exchange != null) {
            exchange.fail(status, reason, message);
        } else {
            context.close();
        }
    }

    /** Nothing more can be read from this connection. */
    private void onBrokenBody() {
        keepAlive = false;
        if (!replying) {
            endReply(context.writeAndFlush(Unpooled.EMPTY_BUFFER), false);
        } else if (exchange != null || toWeb) {
            cut(400, "BadRequest", "The request's chunks are malformed.");
        }
    }
}

package dev.podbroker.gateway;

import static java.util.Objects.requireNonNull;

import dev.podbroker.catalog.Cause;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.PrematureChannelClosureException;
import io.netty.handler.codec.http.DefaultFullHttpRequest;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.DefaultHttpRequest;
import io.netty.handler.codec.http.EmptyHttpHeaders;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.util.ReferenceCountUtil;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One request relayed to an app, and its reply. Each side is read only as fast as the other takes the bytes. */
@SuppressWarnings("FutureReturnValueIgnored") // A write that fails shows as a connection that closes.
final class Exchange {
    private static final Set<HttpMethod> REPEATABLE = Set.of(HttpMethod.GET, HttpMethod.HEAD, HttpMethod.OPTIONS);

    private enum Stage {
        AWAITING_REPLY,
        /** Inside a 1xx reply. */
        INTERIM,
        UPGRADING,
        REPLYING,
        OVER
    }

    private final FrontDoor door;
    private final Turn turn;
    private final ChannelHandlerContext client;
    private final Decision.Relay relay;
    private final ResponseHeaders responseHeaders;
    private final HttpRequest request;
    private final boolean oldClient;
    private final boolean bodiless;
    private final boolean webSocket;
    private final boolean canResend;

    /** What arrived while connecting. Reading is paused meanwhile, so it is at most one read's worth. */
    private final List<HttpContent> unsent = new ArrayList<>(1);

    private @Nullable Upstream upstream;
    private @Nullable HttpResponse upgrade;
    private Stage stage = Stage.AWAITING_REPLY;
    private boolean reused;
    private boolean bodyBegun;
    private boolean requestComplete;
    private boolean keepClient;
    private boolean keepUpstream;

    Exchange(
            FrontDoor door,
            Turn turn,
            ChannelHandlerContext client,
            HttpRequest sent,
            Decision.Relay relay,
            boolean keepClient,
            String clientAddress,
            HeaderRules rules) {
        this.door = door;
        this.turn = turn;
        this.client = client;
        this.relay = relay;
        this.responseHeaders = rules.response();
        this.oldClient = !sent.protocolVersion().equals(HttpVersion.HTTP_1_1);
        this.keepClient = keepClient;
        this.bodiless = !HttpUtil.isTransferEncodingChunked(sent) && HttpUtil.getContentLength(sent, 0L) == 0;
        this.canResend = bodiless && REPEATABLE.contains(sent.method());
        this.webSocket = bodiless
                && !oldClient
                && sent.method().equals(HttpMethod.GET)
                && HopByHop.namesWebSocket(sent.headers());
        HttpHeaders headers = rules.request().forApp(sent.headers(), relay, clientAddress, webSocket);
        this.request = bodiless
                ? new DefaultFullHttpRequest(
                        HttpVersion.HTTP_1_1,
                        sent.method(),
                        relay.uri(),
                        Unpooled.EMPTY_BUFFER,
                        headers,
                        EmptyHttpHeaders.INSTANCE)
                : new DefaultHttpRequest(HttpVersion.HTTP_1_1, sent.method(), relay.uri(), headers);
    }

    void start() {
        relay.permit().opened();
        door.resumeReading();
        Upstream idle = Upstream.reuse(relay.target(), client.channel().eventLoop(), canResend);
        reused = idle != null;
        if (idle != null) {
            send(idle);
        } else if (relay.target().full()) {
            fail(
                    503,
                    "TooManyConnections",
                    "This session has " + Target.MOST_CONNECTIONS + " connections open already.");
        } else {
            connect();
        }
    }

    boolean isHead() {
        return request.method().equals(HttpMethod.HEAD);
    }

    /** Whether the app's reply waits for a body that the client is free to send. */
    boolean awaitsBody() {
        return stage == Stage.AWAITING_REPLY && takesMore() && (bodyBegun || !HttpUtil.is100ContinueExpected(request));
    }

    private boolean takesMore() {
        return !requestComplete && upstream != null && upstream.channel().isWritable();
    }

    void onRequestPart(HttpContent part) {
        if (part instanceof LastHttpContent last) {
            requestComplete = true;
            dropTrailers(last);
        } else {
            noteBodyBegun();
            relay.target().markUsed(); // An upload may outlast the idle time-out.
        }
        if (bodiless) {
            part.release(); // Its end goes with its head.
        } else if (upstream == null) {
            unsent.add(part);
        } else {
            upstream.channel().write(part);
        }
        if (requestComplete) {
            door.resumeReading(); // To notice a client that leaves.
        } else if (!takesMore()) {
            door.pauseReading();
        }
    }

    void flushRequest() {
        if (upstream != null) {
            upstream.channel().flush();
        }
    }

    void onResponsePart(HttpObject part) {
        door.noteReply(part);
        if (part.decoderResult().isFailure()) {
            ReferenceCountUtil.release(part);
            if (part.decoderResult().cause() instanceof PrematureChannelClosureException) {
                onUpstreamLost();
            } else {
                fail(502, "BadReply", "The app's reply is not valid HTTP, or its headers exceed 64 KiB.");
            }
        } else if (part instanceof HttpResponse head) {
            onHead(head);
        } else if (stage == Stage.REPLYING) {
            onBody((HttpContent) part);
        } else {
            ReferenceCountUtil.release(part);
            if (stage == Stage.UPGRADING) {
                stage = Stage.OVER;
                door.becomeTunnel(requireNonNull(upgrade), requireNonNull(upstream), relay);
            } else if (stage == Stage.INTERIM) {
                stage = Stage.AWAITING_REPLY;
            }
        }
    }

    void flushResponse() {
        client.flush();
    }

    void onUpstreamWritable() {
        door.noteProgress(); // The time that the app took is not held against the client.
        door.resumeReading();
    }

    void onClientWritable() {
        if (upstream != null) {
            upstream.channel().config().setAutoRead(true);
        }
    }

    void onUpstreamLost() {
        if (stage == Stage.AWAITING_REPLY
                && reused
                && canResend
                && !relay.target().ended()) {
            // The app closed an idle connection just as it was taken.
            requireNonNull(upstream).close();
            upstream = null;
            reused = false;
            connect();
        } else {
            fail(502, "AppClosedConnection", "The app closed the connection without answering.");
        }
    }

    /** Answers for the app or, if its reply has begun, cuts it off so that it cannot pass for a whole one. */
    void fail(int status, String reason, String message) {
        door.traffic().failed(reason);
        Stage reached = stage;
        abandon();
        if (reached == Stage.REPLYING) {
            client.flush();
            if (oldClient) {
                Hangups.reset(client.channel()); // To this client, a close is how a whole reply ends.
            } else {
                client.close();
            }
        } else if (reached != Stage.OVER) {
            turn.show(new Visit.Refused(status, new Cause(reason, message), relay.page()));
        }
    }

    void abandon() {
        end();
        unsent.forEach(HttpContent::release);
        unsent.clear();
        if (upstream != null) {
            upstream.close();
            upstream = null;
        }
    }

    /** A client may tire of waiting for a 100, and its time runs from then. */
    private void noteBodyBegun() {
        if (!bodyBegun) {
            bodyBegun = true;
            door.noteProgress();
        }
    }

    private void end() {
        if (stage != Stage.OVER) {
            stage = Stage.OVER;
            relay.permit().closed();
        }
    }

    private void connect() {
        Upstream.open(relay.target(), client.channel(), opened -> {
            if (opened == null) {
                fail(502, "AppUnreachable", "The app does not accept connections. It may be stopping or overloaded.");
            } else if (stage == Stage.OVER) {
                opened.release();
            } else {
                send(opened);
                opened.channel().flush();
                if (opened.channel().isWritable()) {
                    onUpstreamWritable();
                }
            }
        });
    }

    private void send(Upstream connection) {
        upstream = connection;
        connection.serve(this);
        connection.channel().write(request);
        unsent.forEach(connection.channel()::write);
        unsent.clear();
    }

    private void onHead(HttpResponse head) {
        int code = head.status().code();
        keepUpstream = HttpUtil.isKeepAlive(head);
        head.setProtocolVersion(HttpVersion.HTTP_1_1);
        if (code == HttpResponseStatus.SWITCHING_PROTOCOLS.code()) {
            if (!webSocket || !head.headers().contains(HttpHeaderNames.UPGRADE, HttpHeaderValues.WEBSOCKET, true)) {
                fail(502, "BadReply", "The app switched to a protocol that was not asked for.");
                return;
            }
            responseHeaders.forClient(head.headers(), relay);
            HopByHop.upgradeToWebSocket(head.headers());
            upgrade = head;
            stage = Stage.UPGRADING;
        } else if (code < HttpResponseStatus.OK.code()) {
            stage = Stage.INTERIM;
            if (code == HttpResponseStatus.CONTINUE.code() && !oldClient && HttpUtil.is100ContinueExpected(request)) {
                request.headers().remove(HttpHeaderNames.EXPECT); // One is enough, however many the app sends.
                client.writeAndFlush(new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.CONTINUE));
            }
        } else if (!Syntax.hasClearEnd(head)) {
            fail(502, "BadReply", "The app's reply has a Transfer-Encoding other than chunked.");
        } else {
            stage = Stage.REPLYING;
            frame(head);
            client.write(head, client.voidPromise());
        }
    }

    /** Makes sure that the client can tell where the reply ends. */
    private void frame(HttpResponse head) {
        int code = head.status().code();
        boolean delimited = isHead()
                || code == HttpResponseStatus.NO_CONTENT.code()
                || code == HttpResponseStatus.NOT_MODIFIED.code()
                || HttpUtil.isContentLengthSet(head)
                || HttpUtil.isTransferEncodingChunked(head);
        keepUpstream &= delimited;
        keepClient &= requestComplete && !door.draining();
        responseHeaders.forClient(head.headers(), relay);
        if (oldClient) {
            head.headers().remove(HttpHeaderNames.TRANSFER_ENCODING);
        } else if (!delimited) {
            HttpUtil.setTransferEncodingChunked(head, true);
        }
        if (!keepClient) {
            HttpUtil.setKeepAlive(head, false);
        }
    }

    private void onBody(HttpContent part) {
        Upstream connection = requireNonNull(upstream);
        if (!(part instanceof LastHttpContent last)) {
            client.write(part, client.voidPromise());
            if (!client.channel().isWritable()) {
                connection.channel().config().setAutoRead(false);
            }
            return;
        }
        end();
        upstream = null;
        if (keepUpstream && requestComplete) {
            connection.channel().flush();
            connection.release();
        } else {
            connection.close();
        }
        dropTrailers(last);
        turn.endReply(client.writeAndFlush(last), keepClient);
    }

    /** They would bypass the header rules. */
    private static void dropTrailers(LastHttpContent last) {
        if (!last.trailingHeaders().isEmpty()) {
            last.trailingHeaders().clear();
        }
    }
}

package dev.podbroker.gateway;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;

import io.netty.bootstrap.Bootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.channel.RecvByteBufAllocator;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpMessage;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpRequestEncoder;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseDecoder;
import io.netty.handler.codec.http.HttpStatusClass;
import io.netty.util.ReferenceCountUtil;
import java.util.Deque;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One connection to an instance. It lives on the event loop of the clients that use it, so nothing here is shared. */
@SuppressWarnings("FutureReturnValueIgnored") // A write that fails shows as a connection that closes.
final class Upstream extends ChannelInboundHandlerAdapter {
    private static final int CONNECT_MILLIS = 5000;
    private static final int MOST_IDLE = 64;
    private static final long IDLE_LIMIT = TimeUnit.SECONDS.toNanos(30);
    /** Below every common server's keep-alive, for requests that could not be sent again if the server had closed. */
    private static final long SURELY_OPEN = TimeUnit.MILLISECONDS.toNanos(900);

    /** CGI scripts end lines with a bare LF. That is safe to accept, as every reply is framed anew for the client. */
    private static final HttpDecoderConfig LIMITS = new HttpDecoderConfig()
            .setMaxHeaderSize(Syntax.LARGEST_HEADERS)
            .setMaxChunkSize(64 * 1024)
            .setStrictLineParsing(false);

    /**
     * Reads grow to twice Netty's usual size while an app keeps them full, which halves a fast stream's system calls. A
     * stalled client has one read waiting for it, so more would cost memory. Others get their turn after 1 MiB.
     */
    private static final RecvByteBufAllocator READS =
            new AdaptiveRecvByteBufAllocator(64, 2048, 128 * 1024).maxMessagesPerRead(8);

    private final Target target;
    private final Channel channel;
    private final ResponseDecoder decoder = new ResponseDecoder();
    private final Future<?> expiry;
    private @Nullable Exchange exchange;
    private long idleSince;

    private Upstream(Target target, Channel channel) {
        this.target = target;
        this.channel = channel;
        this.expiry = channel.eventLoop()
                .scheduleWithFixedDelay(this::closeIfUnused, IDLE_LIMIT, IDLE_LIMIT, TimeUnit.NANOSECONDS);
    }

    /** Takes an idle connection, or returns null. */
    static @Nullable Upstream reuse(Target target, EventLoop loop, boolean canResend) {
        Deque<Upstream> idle = target.idleOn(loop);
        Upstream newest = idle.peekLast();
        if (newest == null || canResend || System.nanoTime() - newest.idleSince < SURELY_OPEN) {
            return idle.pollLast();
        }
        idle.getFirst().close(); // Makes room, so that idle connections never cause a refusal.
        return null;
    }

    /** Connects with the client's own transport, and calls back with null on failure. */
    static void open(Target target, Channel client, Consumer<@Nullable Upstream> opened) {
        ChannelFuture connecting = new Bootstrap()
                .group(client.eventLoop())
                .channel(client.getClass())
                .disableResolver()
                .option(ChannelOption.ALLOCATOR, client.alloc())
                .option(ChannelOption.RECVBUF_ALLOCATOR, READS)
                .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, CONNECT_MILLIS)
                .option(ChannelOption.SO_KEEPALIVE, true)
                // An app that refuses an upload may close before reading it, and its answer must still be read.
                .option(ChannelOption.AUTO_CLOSE, false)
                .handler(new RequestEncoder())
                .connect(target.address());
        if (!connecting.isDone()) {
            target.adopt(connecting.channel());
        }
        connecting.addListener(done -> {
            Channel channel = connecting.channel();
            if (done.isSuccess()) {
                target.adopt(channel);
            }
            if (!done.isSuccess() || target.ended()) {
                if (channel.isRegistered()) {
                    channel.close();
                }
                opened.accept(null);
                return;
            }
            Upstream upstream = new Upstream(target, channel);
            channel.pipeline().addLast(upstream.decoder, upstream);
            opened.accept(upstream);
        });
    }

    Channel channel() {
        return channel;
    }

    void serve(Exchange next) {
        exchange = next;
    }

    /** Keeps the connection for another request. */
    void release() {
        Deque<Upstream> idle = target.idleOn(channel.eventLoop());
        if (!channel.isActive() || decoder.holdsBytes() || target.ended() || idle.size() >= MOST_IDLE) {
            close();
            return;
        }
        exchange = null;
        idleSince = System.nanoTime();
        channel.config().setAutoRead(true);
        idle.addLast(this);
    }

    void close() {
        exchange = null;
        expiry.cancel(false);
        target.idleOn(channel.eventLoop()).remove(this);
        channel.close();
    }

    /** Gives the connection to a tunnel, along with any bytes that followed the 101. */
    void handOver(ChannelHandler tunnel) {
        expiry.cancel(false);
        channel.config().setAutoClose(true);
        channel.pipeline().replace(this, "tunnel", tunnel);
        channel.pipeline().remove(RequestEncoder.class);
        channel.pipeline().remove(decoder);
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        if (exchange != null && message instanceof HttpObject part) {
            exchange.onResponsePart(part);
        } else {
            ReferenceCountUtil.release(message);
            lost();
        }
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext context) {
        if (exchange != null) {
            exchange.flushResponse();
        }
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext context) {
        if (exchange != null && channel.isWritable()) {
            exchange.onUpstreamWritable();
        }
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof Target.Ended) {
            lost();
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        lost();
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        lost();
    }

    private void lost() {
        Exchange cutShort = exchange;
        close();
        if (cutShort != null) {
            cutShort.onUpstreamLost();
        }
    }

    private void closeIfUnused() {
        if (exchange == null && System.nanoTime() - idleSince >= IDLE_LIMIT) {
            close();
        }
    }

    /** Writes the target as it was read. Netty's own encoder would take its bytes for characters and encode them anew. */
    private static final class RequestEncoder extends HttpRequestEncoder {
        @Override
        protected void encodeInitialLine(ByteBuf out, HttpRequest request) {
            out.writeCharSequence(request.method().asciiName(), US_ASCII);
            out.writeByte(' ');
            out.writeCharSequence(request.uri(), ISO_8859_1);
            out.writeCharSequence(" HTTP/1.1\r\n", US_ASCII);
        }
    }

    private final class ResponseDecoder extends HttpResponseDecoder {
        ResponseDecoder() {
            super(LIMITS);
        }

        /** Bytes past the end of a reply, such as a body after HEAD, would be read as the start of the next one. */
        boolean holdsBytes() {
            return actualReadableBytes() > 0;
        }

        @Override
        public void channelRead(ChannelHandlerContext context, Object bytes) throws Exception {
            if (exchange == null) {
                ReferenceCountUtil.release(bytes);
                close();
            } else {
                super.channelRead(context, bytes);
            }
        }

        @Override
        protected boolean isContentAlwaysEmpty(HttpMessage response) {
            return (exchange != null && exchange.isHead())
                    || ((HttpResponse) response).status().codeClass() == HttpStatusClass.INFORMATIONAL
                    || super.isContentAlwaysEmpty(response);
        }
    }
}

package dev.podbroker.gateway;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelPipeline;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.EmptyHttpHeaders;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.util.ReferenceCountUtil;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import reactor.netty.NettyPipeline;

/** An open WebSocket. Bytes pass as they are, and the relay adds frames of its own only between the app's. */
@SuppressWarnings("FutureReturnValueIgnored") // A write that fails shows as a connection that closes.
final class Tunnel {
    private static final byte[] PING = {(byte) 0x89, 0};
    private static final int POLICY_VIOLATION = 1008;
    /** How long a frame that is under way may hold up a close. */
    private static final long FINISH_FRAME_SECONDS = 2;
    /** How long the last bytes may wait for a peer to read them and close. */
    private static final long DRAIN_SECONDS = 30;
    /** What a peer still sends meanwhile is thrown away, with a second's pause after this much. */
    private static final int DISCARDED_AT_ONCE = 1 << 20;

    private final Channel client;
    private final Channel app;
    private final Target target;
    private final Permit permit;
    private final Traffic traffic;
    private final FrameReader fromClient = new FrameReader();
    private final FrameReader fromApp = new FrameReader();
    private boolean quiet;
    private int closeCode;
    private boolean revoked;
    private boolean closed;

    private Tunnel(Channel client, Channel app, Decision.Relay relay, Patience patience, Traffic traffic) {
        this.client = client;
        this.app = app;
        this.target = relay.target();
        this.permit = relay.permit();
        this.traffic = traffic;
        traffic.webSocketOpened();
        client.closeFuture().addListener(done -> traffic.webSocketClosed());
        every(patience.keepAlive(), this::pingIfQuiet);
        every(patience.tick(), this::checkPermit);
        client.config().setAutoRead(true);
    }

    /** Sends the app's 101 on, and takes the front door's place in the client's connection. */
    static void open(
            ChannelHandlerContext door,
            HttpResponse upgrade,
            Upstream upstream,
            Decision.Relay relay,
            Patience patience,
            Traffic traffic) {
        door.writeAndFlush(new DefaultFullHttpResponse(
                HttpVersion.HTTP_1_1,
                upgrade.status(),
                Unpooled.EMPTY_BUFFER,
                upgrade.headers(),
                EmptyHttpHeaders.INSTANCE));
        Tunnel tunnel = new Tunnel(door.channel(), upstream.channel(), relay, patience, traffic);
        ChannelPipeline pipeline = door.pipeline();
        pipeline.replace(FrontDoor.NAME, "tunnel", tunnel.clientEnd());
        pipeline.remove(NettyPipeline.HttpTrafficHandler); // It drops whatever is written outside a response.
        pipeline.remove(FrontDoor.LOOKOUT);
        pipeline.remove(NettyPipeline.HttpCodec);
        upstream.handOver(tunnel.appEnd());
    }

    private ChannelHandler clientEnd() {
        return new End(client, app) {
            @Override
            void relay(ByteBuf bytes) {
                if (revoked) {
                    bytes.release();
                    return;
                }
                for (int at = bytes.readerIndex(); at < bytes.writerIndex(); ) {
                    at = fromClient.advance(bytes, at);
                    if (fromClient.inData()) {
                        target.markUsed();
                    }
                }
                traffic.toApp(bytes.readableBytes());
                pass(bytes);
            }
        };
    }

    private ChannelHandler appEnd() {
        return new End(app, client) {
            @Override
            void relay(ByteBuf bytes) {
                quiet = false;
                int at = bytes.readerIndex();
                while (at < bytes.writerIndex() && !dueToClose()) {
                    at = fromApp.advance(bytes, at);
                }
                traffic.toClient(at - bytes.readerIndex());
                pass(bytes.writerIndex(at));
                if (dueToClose()) {
                    sayGoodbye();
                }
            }

            @Override
            public void userEventTriggered(ChannelHandlerContext context, Object event) {
                if (event instanceof Target.Ended ended) {
                    closeWith(ended.webSocketCode());
                }
            }
        };
    }

    private void every(Duration period, Runnable task) {
        Future<?> timer = client.eventLoop()
                .scheduleWithFixedDelay(task, period.toMillis(), period.toMillis(), TimeUnit.MILLISECONDS);
        client.closeFuture().addListener(done -> timer.cancel(false));
    }

    /** Not another byte of the client's passes, so a frame of theirs that is under way stays unfinished. */
    private void checkPermit() {
        if (closed || revoked || Permit.stillHolds(permit)) {
            return;
        }
        revoked = true;
        if (fromClient.betweenFrames() && !fromClient.closeSeen()) {
            int mask = ThreadLocalRandom.current().nextInt();
            ByteBuf close = app.alloc().buffer(8).writeByte(0x88).writeByte(0x82);
            app.writeAndFlush(close.writeInt(mask).writeShort(POLICY_VIOLATION ^ (mask >>> 16)));
        }
        closeWith(POLICY_VIOLATION);
    }

    private void closeWith(int code) {
        closeCode = code;
        if (dueToClose()) {
            sayGoodbye();
        } else {
            app.eventLoop().schedule(this::close, FINISH_FRAME_SECONDS, TimeUnit.SECONDS);
        }
    }

    private boolean dueToClose() {
        return closeCode != 0 && fromApp.betweenFrames();
    }

    private void sayGoodbye() {
        if (!closed && !fromApp.closeSeen()) {
            client.write(client.alloc().buffer(4).writeByte(0x88).writeByte(2).writeShort(closeCode));
        }
        close();
    }

    /** Keeps hops with an idle limit from cutting the stream. The app sees a pong that it did not ask for, which is allowed. */
    private void pingIfQuiet() {
        if (quiet && !closed && fromApp.betweenFrames() && !fromApp.closeSeen() && client.isWritable()) {
            client.writeAndFlush(Unpooled.wrappedBuffer(PING));
        }
        quiet = true;
    }

    private void close() {
        if (closed) {
            return;
        }
        closed = true;
        permit.closed();
        for (Channel channel : List.of(client, app)) {
            if (channel.isActive()) {
                Future<?> limit = channel.eventLoop().schedule(() -> channel.close(), DRAIN_SECONDS, TimeUnit.SECONDS);
                channel.closeFuture().addListener(done -> limit.cancel(false));
                Hangups.gently(channel.writeAndFlush(Unpooled.EMPTY_BUFFER));
            }
        }
    }

    private abstract class End extends ChannelInboundHandlerAdapter {
        private final Channel self;
        private final Channel other;
        private int discarded;

        End(Channel self, Channel other) {
            this.self = self;
            this.other = other;
        }

        abstract void relay(ByteBuf bytes);

        final void pass(ByteBuf bytes) {
            other.writeAndFlush(bytes, other.voidPromise());
            if (!other.isWritable() && !closed) {
                self.config().setAutoRead(false);
            }
        }

        @Override
        public void channelRead(ChannelHandlerContext context, Object message) {
            if (!(message instanceof ByteBuf bytes)) {
                ReferenceCountUtil.release(message);
            } else if (closed) {
                discard(bytes);
            } else {
                relay(bytes);
            }
        }

        /** No reader holds this sender back any more, so it could keep the event loop busy. */
        private void discard(ByteBuf bytes) {
            discarded += bytes.readableBytes();
            bytes.release();
            if (discarded >= DISCARDED_AT_ONCE) {
                discarded = 0;
                self.config().setAutoRead(false);
                self.eventLoop().schedule(() -> self.config().setAutoRead(true), 1, TimeUnit.SECONDS);
            }
        }

        @Override
        public void channelReadComplete(ChannelHandlerContext context) {}

        @Override
        public void channelWritabilityChanged(ChannelHandlerContext context) {
            if (self.isWritable()) {
                other.config().setAutoRead(true);
            }
        }

        @Override
        public void channelInactive(ChannelHandlerContext context) {
            close();
            context.fireChannelInactive();
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
            self.close();
        }
    }
}

package dev.podbroker.gateway;

import dev.podbroker.certs.Certificates;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.ssl.SniHandler;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.Mapping;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Tells TLS from plain HTTP by a connection's first byte, so that one port serves both, and probes need no other. */
final class TlsOrPlain extends ChannelInboundHandlerAdapter {
    private static final byte HANDSHAKE_RECORD = 22;
    private static final int LARGEST_HELLO = 64 * 1024;

    private final Certificates certificates;
    private final Duration longestHandshake;

    TlsOrPlain(Certificates certificates, Duration longestHandshake) {
        this.certificates = certificates;
        this.longestHandshake = longestHandshake;
    }

    /** Null on a plain connection. */
    static @Nullable SslHandler tlsOf(Channel channel) {
        return channel.pipeline().first() instanceof SslHandler tls ? tls : null;
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        ByteBuf bytes = (ByteBuf) message;
        if (bytes.getByte(bytes.readerIndex()) == HANDSHAKE_RECORD) {
            Mapping<String, SslContext> byName = certificates::contextFor;
            context.pipeline().replace(this, "sni", new SniHandler(byName, LARGEST_HELLO, longestHandshake.toMillis()));
        } else {
            context.pipeline().remove(this);
        }
        context.fireChannelRead(bytes);
    }
}

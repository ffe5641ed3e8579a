package dev.podbroker.gateway;

import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelOption;
import io.netty.channel.socket.DuplexChannel;
import io.netty.handler.ssl.SslHandler;

/** The two ways to end a connection when a plain close would say the wrong thing. */
@SuppressWarnings("FutureReturnValueIgnored") // Nothing is left to do for a connection that fails to close.
final class Hangups {
    private Hangups() {}

    /**
     * Ends our side after this write, and leaves the closing to the peer, whose time the caller must limit. Closing while
     * the peer still sends would reset the connection, and lose the last bytes on their way to it.
     */
    static void gently(ChannelFuture lastWrite) {
        DuplexChannel channel = (DuplexChannel) lastWrite.channel();
        channel.config().setAutoRead(true);
        lastWrite.addListener(done -> {
            SslHandler tls = TlsOrPlain.tlsOf(channel);
            if (!done.isSuccess()) {
                channel.close();
            } else if (tls == null) {
                channel.shutdownOutput();
            } else {
                // In a task of its own, as the handler is still in the middle of the last write.
                channel.eventLoop().execute(() -> tls.closeOutbound().addListener(said -> channel.shutdownOutput()));
            }
        });
    }

    /** Ends the connection with an error that the peer cannot take for the end of the data. */
    static void reset(Channel channel) {
        if (channel.isActive()) {
            channel.config().setOption(ChannelOption.SO_LINGER, 0);
        }
        if (TlsOrPlain.tlsOf(channel) == null) {
            channel.close();
        } else {
            channel.pipeline().firstContext().close(); // Past TLS, which would announce an orderly end.
        }
    }
}

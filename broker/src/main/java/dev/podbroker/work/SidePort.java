package dev.podbroker.work;

import dev.podbroker.settings.SettingsException;
import java.net.InetSocketAddress;
import java.time.Duration;
import reactor.netty.ChannelBindException;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;
import reactor.netty.resources.LoopResources;

/** A listener beside the front door. It has one thread of its own, so that nothing that arrives there slows the relay. */
public final class SidePort implements AutoCloseable {
    private static final int LARGEST_HEAD = 4096;

    private final LoopResources loop;
    private final DisposableServer server;

    /**
     * Returns once it listens.
     *
     * @param setting the one that chooses the port
     * @throws SettingsException if the port cannot be had
     */
    public SidePort(String thread, InetSocketAddress address, String setting, HttpServer unbound) {
        this.loop = LoopResources.create(thread, 1, true);
        try {
            this.server = unbound.runOn(loop).bindAddress(() -> address).bindNow();
        } catch (ChannelBindException e) {
            loop.dispose();
            throw new SettingsException("port " + address.getPort() + " is in use; choose another with " + setting);
        }
    }

    /** A server for a port that users' pods can reach. */
    public static HttpServer guardedBy(ConnectionLimit limit) {
        return HttpServer.create()
                .httpRequestDecoder(
                        limits -> limits.maxInitialLineLength(LARGEST_HEAD).maxHeaderSize(LARGEST_HEAD))
                .doOnChannelInit((observer, connection, remote) -> limit.apply(connection));
    }

    public int port() {
        return server.port();
    }

    @Override
    public void close() {
        try {
            server.disposeNow();
        } finally {
            loop.disposeLater(Duration.ZERO, Duration.ofSeconds(1)).subscribe();
        }
    }
}

package dev.podbroker.metrics;

import dev.podbroker.settings.SettingsException;
import dev.podbroker.work.SidePort;
import io.netty.channel.Channel;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Mono;
import reactor.netty.http.server.HttpServer;
import reactor.netty.http.server.HttpServerRequest;
import reactor.netty.http.server.HttpServerResponse;

/** Serves {@code /metrics} and nothing else, on a thread of its own, so that no scrape can slow the relay. */
public final class MetricsPort implements AutoCloseable {
    /** A connection beyond this is closed at once. */
    static final int MOST_CONNECTIONS = 64;

    /** A connection carries one scrape, and is closed after this long whatever it is doing. */
    private static final Duration LONGEST_SCRAPE = Duration.ofSeconds(30);

    private final Meters meters;
    private final Semaphore places = new Semaphore(MOST_CONNECTIONS);
    private final SidePort server;

    /**
     * Returns once it listens.
     *
     * @param secure adds TLS to a new connection, or does nothing
     * @throws SettingsException if the port cannot be had
     */
    public MetricsPort(InetSocketAddress address, Meters meters, Consumer<Channel> secure) {
        this.meters = meters;
        this.server = new SidePort(
                "metrics",
                address,
                "broker.metrics.port",
                HttpServer.create()
                        .compress(true)
                        .doOnChannelInit((observer, channel, remote) -> {
                            if (admit(channel)) {
                                secure.accept(channel);
                            }
                        })
                        .handle(this::handle));
    }

    @Override
    public void close() {
        server.close();
    }

    private Publisher<Void> handle(HttpServerRequest request, HttpServerResponse response) {
        response.keepAlive(false);
        if (!new QueryStringDecoder(request.uri()).rawPath().equals("/metrics")) {
            return response.status(HttpResponseStatus.NOT_FOUND)
                    .sendString(Mono.just("This port serves only /metrics.\n"));
        }
        if (!request.method().equals(HttpMethod.GET) && !request.method().equals(HttpMethod.HEAD)) {
            return response.status(HttpResponseStatus.METHOD_NOT_ALLOWED)
                    .header(HttpHeaderNames.ALLOW, "GET, HEAD")
                    .send();
        }
        return response.header(HttpHeaderNames.CONTENT_TYPE, PrometheusTextFormatWriter.CONTENT_TYPE)
                .sendByteArray(Mono.just(meters.scrape()));
    }

    private boolean admit(Channel channel) {
        Runnable hangUp = () -> {
            var unused = channel.close();
        };
        if (!places.tryAcquire()) {
            hangUp.run();
            return false;
        }
        var timer = channel.eventLoop().schedule(hangUp, LONGEST_SCRAPE.toSeconds(), TimeUnit.SECONDS);
        var unused = channel.closeFuture().addListener(closed -> {
            timer.cancel(false);
            places.release();
        });
        return true;
    }
}

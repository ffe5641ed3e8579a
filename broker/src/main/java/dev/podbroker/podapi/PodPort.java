package dev.podbroker.podapi;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.podbroker.facade.Facade;
import dev.podbroker.settings.SettingsException;
import dev.podbroker.store.Json;
import dev.podbroker.work.ConnectionLimit;
import dev.podbroker.work.SidePort;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.net.InetSocketAddress;
import java.time.Duration;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Mono;
import reactor.netty.http.server.HttpServerRequest;
import reactor.netty.http.server.HttpServerResponse;

/**
 * Listens for pods. Users run what they like in those, so the port has a thread of its own and tight limits, and nothing
 * that arrives here can slow the relay or reach a route of the launcher's.
 */
public final class PodPort implements AutoCloseable {
    /** A connection beyond either limit is closed at once. */
    static final int MOST_PER_ADDRESS = 32;

    private static final int MOST_CONNECTIONS = 2048;

    /** A connection carries one call, and is closed after this long whatever it is doing. */
    private static final Duration LONGEST_CALL = Duration.ofSeconds(10);

    private final PodCalls calls;
    private final Facade facade;
    private final SidePort server;

    /**
     * Returns once it listens.
     *
     * @throws SettingsException if the port cannot be had
     */
    public PodPort(InetSocketAddress address, PodCalls calls, Facade facade) {
        this(address, calls, facade, LONGEST_CALL);
    }

    PodPort(InetSocketAddress address, PodCalls calls, Facade facade, Duration longestCall) {
        this.facade = facade;
        this.calls = calls;
        ConnectionLimit limit = new ConnectionLimit(MOST_CONNECTIONS, MOST_PER_ADDRESS, longestCall);
        this.server = new SidePort(
                "pod-api",
                address,
                "broker.pods.api.port",
                SidePort.guardedBy(limit).handle(this::handle));
    }

    public int port() {
        return server.port();
    }

    @Override
    public void close() {
        server.close();
    }

    private Publisher<Void> handle(HttpServerRequest request, HttpServerResponse response) {
        String path = new QueryStringDecoder(request.uri()).rawPath();
        if (Facade.covers(path)) {
            return Mono.fromFuture(facade.answerPod(callOf(request)), true).flatMap(reply -> {
                reply.headers().forEach(response::header);
                return response.status(reply.status())
                        .keepAlive(false)
                        .sendString(Mono.just(reply.body()), UTF_8)
                        .then();
            });
        }
        PodCalls.Answer answer =
                calls.answer(request.method(), path, request.requestHeaders().get(HttpHeaderNames.AUTHORIZATION));
        answer.headers().forEach(response::header);
        return response.status(answer.status()).keepAlive(false).sendString(Mono.just(Json.text(answer.body())), UTF_8);
    }

    /** No forwarding header is believed here, since any pod can write one. */
    private static Facade.Call callOf(HttpServerRequest request) {
        return new Facade.Call(
                request.method().name(),
                request.requestHeaders().get(HttpHeaderNames.HOST, ""),
                request.uri(),
                request.requestHeaders().getAll(HttpHeaderNames.COOKIE),
                null,
                "",
                ((InetSocketAddress) requireNonNull(request.connectionRemoteAddress())).getAddress());
    }
}

package dev.podbroker.channel;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.podbroker.identity.KeySource;
import dev.podbroker.identity.Signatures;
import dev.podbroker.settings.SettingsException;
import dev.podbroker.store.Digests;
import dev.podbroker.work.ConnectionLimit;
import dev.podbroker.work.SidePort;
import java.net.InetSocketAddress;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import reactor.core.publisher.Mono;
import reactor.netty.http.server.HttpServerRequest;
import reactor.netty.http.server.HttpServerResponse;

/**
 * Where a controller listens for gateways. Not every cluster enforces a NetworkPolicy, so it expects users' pods here too:
 * it has a thread of its own, and an unsigned call gets no further than its head.
 */
public final class ChannelPort implements AutoCloseable {
    private static final int MOST_CONNECTIONS = 2048;

    /** A connection carries one call, and is closed after this long whatever it is doing. */
    private static final Duration LONGEST_CONNECTION = Channel.LONGEST_CALL.plusSeconds(5);

    private final Desk desk;
    private final BooleanSupplier keysKnown;
    private final Signatures signatures;
    private final Replays replays;
    private final SidePort server;

    /**
     * Returns once it listens.
     *
     * @throws SettingsException if the port cannot be had
     */
    public ChannelPort(InetSocketAddress address, Desk desk, KeySource keys, BooleanSupplier keysKnown, Clock clock) {
        this.desk = desk;
        this.keysKnown = keysKnown;
        this.signatures = Envelope.signatures(keys);
        this.replays = new Replays(clock);
        ConnectionLimit limit = new ConnectionLimit(MOST_CONNECTIONS, 2 * RemoteLine.MOST_CALLS, LONGEST_CONNECTION);
        this.server = new SidePort(
                "channel-port",
                address,
                "broker.channel.port",
                SidePort.guardedBy(limit).handle(this::handle));
    }

    public int port() {
        return server.port();
    }

    @Override
    public void close() {
        server.close();
    }

    private Mono<Void> handle(HttpServerRequest request, HttpServerResponse response) {
        if (!keysKnown.getAsBoolean()) {
            return send(response, 503, "the controller is starting");
        }
        Envelope call = Envelope.read(request.uri(), request.requestHeaders().get(Envelope.HEADER, ""))
                .filter(read -> signatures.verify(
                        read.asCall(), request.requestHeaders().get(Envelope.SIGNATURE, "")))
                .orElse(null);
        if (call == null) {
            return send(response, 401, "it is not signed with a key of the controller's");
        }
        Optional<String> stale = replays.whyNot(call);
        if (stale.isPresent()) {
            return send(response, 401, stale.get());
        }
        return Bodies.text(request.receive(), Channel.LARGEST_REQUEST)
                .onErrorReturn(IllegalArgumentException.class, "")
                .flatMap(body -> Digests.sha256(body).equals(call.digest())
                        ? answer(call, body, response)
                        : send(response, 401, "its body is too large, or not the one that was signed"));
    }

    private Mono<Void> answer(Envelope call, String body, HttpServerResponse response) {
        return desk.send(call.operation(), body)
                .flatMap(answer ->
                        send(response.header(Envelope.SIGNATURE, signatures.sign(call.asAnswer(answer))), 200, answer));
    }

    private static Mono<Void> send(HttpServerResponse response, int status, String body) {
        return response.status(status)
                .keepAlive(false)
                .sendString(Mono.just(body), UTF_8)
                .then();
    }
}

package dev.podbroker.gateway;

import dev.podbroker.identity.User;
import dev.podbroker.quota.Quotas;
import dev.podbroker.session.Backend;
import dev.podbroker.settings.Addresses;
import dev.podbroker.settings.NetworkSettings;
import dev.podbroker.store.Json;
import io.netty.channel.group.ChannelGroup;
import io.netty.channel.group.DefaultChannelGroup;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.util.concurrent.GlobalEventExecutor;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;
import reactor.netty.http.server.HttpServerRequest;
import reactor.netty.http.server.HttpServerResponse;

/** A front door whose decisions a test makes, before a web layer that echoes bodies and keeps {@code /events} open. */
final class Porch {
    static final Duration LONG = Duration.ofHours(1);
    static final Patience ALERT = new Patience(Duration.ofMillis(20), LONG, LONG, LONG, LONG);
    static final Visit OWN = new Visit.Own(null, null, true, InetAddress.getLoopbackAddress());

    private final ChannelGroup connections = new DefaultChannelGroup(GlobalEventExecutor.INSTANCE);
    private final Rig rig;
    private final Reception reception;
    private final int port;

    Porch(Rig rig, Function<HttpRequest, Decision> decide) {
        this(rig, ALERT, 10_000, decide);
    }

    Porch(Rig rig, Patience patience, int mostConnections, Function<HttpRequest, Decision> decide) {
        Addresses addresses = rig.bean(Addresses.class);
        this.reception = rig.closeLater(new Reception(
                addresses, new NetworkSettings(List.of(), mostConnections), rig.bean(Quotas.class), null));
        DisposableServer server = reception
                .installIn(
                        HttpServer.create(),
                        new Probes(addresses, () -> true, (request, peer, client) -> decide.apply(request)),
                        HeaderRules.protecting(List.of()),
                        patience)
                .doOnChannelInit((observer, channel, address) -> connections.add(channel))
                .bindAddress(() -> new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
                .handle(Porch::web)
                .bindNow();
        rig.<AutoCloseable>closeLater(server::disposeNow);
        this.rig = rig;
        this.port = server.port();
    }

    /** The session's instance, as if it had this address. */
    static Target target(Rig rig, Scripted session, InetSocketAddress address) {
        return new Target(
                session.instance(), address, rig.bean(Backend.class).keys().keys());
    }

    static Decision relay(Target target, HttpRequest request, Permit permit, User guest) {
        return new Decision.Relay(
                target,
                request.uri(),
                "",
                false,
                new Authority("localhost", "localhost", "http"),
                false,
                permit,
                guest,
                null);
    }

    static String request(String method, String path, String... headers) {
        return Rig.request(method, "http://localhost" + path, headers);
    }

    Wire send(String bytes) throws IOException {
        Wire client = rig.connect(port);
        client.send(bytes);
        return client;
    }

    Scripted.Call call(Scripted session, String request) throws IOException {
        Wire client = send(request);
        Wire app = session.accept();
        return new Scripted.Call(client, app, app.readHead());
    }

    Scripted.Call openWebSocket(Scripted session) throws IOException {
        return call(session, request("GET", "/ws", Scripted.UPGRADE)).upgraded();
    }

    Reception reception() {
        return reception;
    }

    int connections() {
        return connections.size();
    }

    private static Mono<Void> web(HttpServerRequest request, HttpServerResponse response) {
        AtomicReference<Visit> visit = new AtomicReference<>();
        request.withConnection(connection -> visit.set(Visits.of(connection).orElseThrow()));
        if (visit.get() instanceof Visit.Refused refused) {
            return response.status(refused.status())
                    .sendString(
                            Mono.just(Json.text(Map.of("reason", refused.cause().reason()))))
                    .then();
        }
        return request.uri().equals("/events")
                ? response.sse()
                        .sendString(Flux.just("data: 1\n\n").concatWith(Flux.never()))
                        .then()
                : response.sendByteArray(
                                request.receive().aggregate().asByteArray().defaultIfEmpty(new byte[0]))
                        .then();
    }
}

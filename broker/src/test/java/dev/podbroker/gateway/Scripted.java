package dev.podbroker.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.podbroker.crds.Phase;
import dev.podbroker.identity.SignIn;
import dev.podbroker.identity.TokenSignIn;
import dev.podbroker.session.Backend;
import dev.podbroker.session.Instance;
import dev.podbroker.session.Session;
import dev.podbroker.session.SessionIndex;
import dev.podbroker.session.SessionKey;
import dev.podbroker.session.SessionViews;
import dev.podbroker.settings.Addresses;
import dev.podbroker.settings.Routing;
import dev.podbroker.testing.Client;
import java.io.IOException;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.stream.Stream;

/** A running session, on whose port the test itself listens. */
final class Scripted implements AutoCloseable {
    static final String[] UPGRADE = {
        "Connection: keep-alive, Upgrade",
        "Upgrade: websocket",
        "Sec-WebSocket-Version: 13",
        "Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==",
        "Sec-WebSocket-Protocol: binary, chat"
    };
    static final String SWITCHING = Wire.head(
            "HTTP/1.1 101 Switching Protocols",
            "Connection: Upgrade",
            "Upgrade: websocket",
            "Sec-WebSocket-Accept: s3pPLMBiTxaQ9kYGzzhZRbK+xOo=",
            "Sec-WebSocket-Protocol: chat");

    /** Both ends of a relayed request, and its head as the app saw it. */
    record Call(Wire client, Wire app, Message seen) {
        /** The app accepts the WebSocket that was asked for, and the client hears of it. */
        Call upgraded() throws IOException {
            app.send(SWITCHING);
            assertThat(client.readHead().status()).isEqualTo(101);
            return this;
        }
    }

    record Seen(Message request, Message reply) {}

    private final Rig rig;
    private final SessionKey key;
    private final ServerSocket listener = new ServerSocket();
    private int gatewayPort;

    Scripted(Rig rig, SessionKey key) throws IOException {
        this.rig = rig;
        this.key = key;
        this.gatewayPort = rig.broker().port();
        Client.Reply launched = api().send("PUT", "/api/v1/sessions/" + key.app(), null);
        assertThat(launched.status()).as("%s", launched).isEqualTo(200);
        await().pollInterval(Duration.ofMillis(5))
                .atMost(Wire.LONGEST_WAIT)
                .until(() -> rig.bean(Backend.class).instances().find(id()).isPresent());
        listener.setReuseAddress(true);
        listener.setSoTimeout((int) Wire.LONGEST_WAIT.toMillis());
        listener.bind(instance().address());
        awaitPhase(Phase.RUNNING);
    }

    String id() {
        return key.id();
    }

    SessionKey key() {
        return key;
    }

    Instance instance() {
        return rig.bean(Backend.class).instances().find(id()).orElseThrow();
    }

    Session stored() {
        return rig.bean(SessionIndex.class).find(key).orElseThrow();
    }

    Phase phase() {
        return rig.bean(SessionViews.class).of(key).phase();
    }

    void awaitPhase(Phase wanted) {
        await().pollInterval(Duration.ofMillis(5)).atMost(Wire.LONGEST_WAIT).until(this::phase, wanted::equals);
    }

    /** The header line that signs the owner in. */
    String owner() {
        return "X-Forwarded-Email: " + key.user();
    }

    String url(String path) {
        Addresses addresses = rig.bean(Addresses.class);
        return addresses.sessionOrigin(id()) + (addresses.routing() == Routing.PATH ? "/" + key.app() : "") + path;
    }

    /** The head of a request by the owner. */
    String request(String method, String path, String... headers) {
        return Rig.request(
                method,
                url(path),
                Stream.concat(Stream.of(owner()), Stream.of(headers)).toArray(String[]::new));
    }

    /** Has later calls go through this gateway. */
    Scripted through(Rig.Replica replica) {
        gatewayPort = replica.port();
        return this;
    }

    Call call(String method, String path, String... headers) throws IOException {
        return call(request(method, path, headers));
    }

    /** Sends a request on a new connection, and expects it on a new connection to the app. */
    Call call(String request) throws IOException {
        Wire client = rig.connect(gatewayPort);
        client.send(request);
        Wire app = accept();
        return new Call(client, app, app.readHead());
    }

    /** Relays a request that the app answers with these headers, and returns both as they arrived. */
    Seen relay(String request, String... replyHeaders) throws IOException {
        Call call = call(request);
        call.app()
                .answer(
                        "from " + id(),
                        Stream.concat(Stream.of("Connection: close"), Stream.of(replyHeaders))
                                .toArray(String[]::new));
        Message reply = call.client().read();
        assertThat(reply.body()).isEqualTo("from " + id());
        return new Seen(call.seen(), reply);
    }

    Call openWebSocket() throws IOException {
        return call("GET", "/ws", UPGRADE).upgraded();
    }

    /** The next connection that carries anything, which the controller's probes do not. */
    Wire accept() throws IOException {
        while (true) {
            Wire wire = rig.closeLater(new Wire(listener.accept()));
            if (!wire.atEnd()) {
                return wire;
            }
        }
    }

    /** A request that cannot be sent twice takes a pooled connection that has only just been used, and else replaces it. */
    Wire reusedOrNew(Call earlier) throws IOException {
        return earlier.app().atEnd() ? accept() : earlier.app();
    }

    void stop() {
        api().stop(key.app());
    }

    /** Stops listening. */
    @Override
    public void close() throws IOException {
        listener.close();
    }

    private Client api() {
        return rig.bean(SignIn.class) instanceof TokenSignIn token
                ? rig.broker()
                        .client()
                        .with("Authorization", "Bearer " + token.link().split("=", -1)[1])
                : rig.broker().client().as(key.user().address());
    }
}

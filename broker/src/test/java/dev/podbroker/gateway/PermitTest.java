package dev.podbroker.gateway;

import static dev.podbroker.gateway.Porch.request;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.gateway.Scripted.Call;
import dev.podbroker.identity.User;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class PermitTest {
    @RegisterExtension
    static final Rig rig = Rig.byPath();

    private final CountingPermit permit = new CountingPermit();
    private Scripted session;
    private Target target;
    private Porch porch;

    @BeforeEach
    void open() throws IOException {
        session = rig.run();
        target = Porch.target(rig, session, session.instance().address());
        porch = new Porch(
                rig,
                request -> request.uri().equals("/events")
                        ? new Decision.Pass(Porch.OWN, permit)
                        : Porch.relay(target, request, permit, null));
    }

    @Test
    void whatIsUnderWayEndsWithThePermitThoughNoByteFlows() throws IOException {
        Call unanswered = porch.call(session, request("GET", "/slow"));
        Call stream = porch.call(session, request("GET", "/stream"));
        stream.app().send(Wire.head("HTTP/1.1 200 OK", "Transfer-Encoding: chunked"));
        stream.client().readHead();
        Wire events = porch.send(request("GET", "/events"));
        events.readHead();
        events.readChunk();

        permit.holds = false;

        assertThat(unanswered.client().read().refusal()).isEqualTo("403 AccessEnded");
        for (Wire end : List.of(unanswered.client(), unanswered.app(), stream.client(), stream.app(), events)) {
            assertThat(end.readToEnd()).isEmpty();
        }
        permit.awaitAllClosed(2);
    }

    @Test
    void aWebSocketIsClosedWith1008BothWays() throws IOException {
        Call call = porch.openWebSocket(session);
        assertThat(permit.closed).hasValue(0);

        permit.holds = false;

        assertThat(call.client().readToEnd()).isEqualTo(Frame.close(1008).fromApp());
        String close = call.app().readToEnd();
        assertThat(close).startsWith("\210\202").hasSize(8);
        assertThat(((close.charAt(6) ^ close.charAt(2)) << 8) | (close.charAt(7) ^ close.charAt(3)))
                .isEqualTo(1008);
        permit.awaitAllClosed(1);
    }

    @Test
    void aFrameThatTheClientLeavesUnfinishedDelaysNothing() throws IOException {
        Call call = porch.openWebSocket(session);
        call.client().send(Frame.data("unfinished").fromClient().substring(0, 8));
        call.app().read(8);

        permit.holds = false;

        assertThat(Frame.read(call.client())).isEqualTo(Frame.close(1008));
        assertThat(call.app().readToEnd()).isEmpty();
    }

    @Test
    void aPermitEndsWithItsReplyAndNotWithTheConnection() throws IOException {
        Call done = porch.call(session, request("GET", "/"));
        done.app().answer("ok", "Connection: close");
        done.client().read();
        permit.awaitAllClosed(1);
        Call metronome = porch.openWebSocket(session);

        permit.holds = false;
        metronome.client().readToEnd();

        done.client().send(request("GET", "/healthz"));
        assertThat(done.client().read().status()).isEqualTo(200);
    }

    @Test
    void aPermitThatCannotBeCheckedDoesNotHold() throws IOException {
        Permit broken = () -> {
            throw new IllegalStateException("on purpose");
        };

        Wire events = new Porch(rig, request -> new Decision.Pass(Porch.OWN, broken)).send(request("GET", "/events"));

        assertThat(events.readToEnd()).doesNotEndWith("0\r\n\r\n");
    }

    @Test
    void theAppIsToldOfAGuestAndOfTheOwner() throws IOException {
        Porch forGuest = new Porch(rig, request -> Porch.relay(target, request, permit, User.of("zoë@example.com")));

        Message guests = forGuest.call(session, request("GET", "/", "X-Broker-Owner: forged"))
                .seen();
        Message owners = porch.call(session, request("GET", "/", "X-Broker-Owner: forged"))
                .seen();

        assertThat(guests.header("X-Forwarded-Email")).isEqualTo("zo\303\253@example.com");
        assertThat(guests.header("X-Broker-Owner"))
                .isEqualTo(session.key().user().address());
        assertThat(owners.header("X-Broker-Owner")).isNull();
    }
}

package dev.podbroker.gateway;

import static dev.podbroker.gateway.Porch.request;
import static dev.podbroker.gateway.Wire.chunk;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.netty.handler.codec.http.DefaultHttpRequest;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpVersion;
import java.io.IOException;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Requests whose decision comes later. */
class DeferralTest {
    private static final String CHUNKED = "Transfer-Encoding: chunked";

    @RegisterExtension
    static final Rig rig = Rig.byPath();

    private final BlockingQueue<CompletableFuture<Decision>> asked = new LinkedBlockingQueue<>();
    private final Porch porch = new Porch(rig, request -> later());

    @Test
    void aHeldUploadStallsItsSenderAndThenArrivesWhole() throws Exception {
        Scripted session = rig.run();
        Wire client = porch.send(request("POST", "/", CHUNKED));
        String block = Flood.noise(100_003);
        int blocks = Flood.untilStalled(client, chunk(block), chunk(""));

        next().complete(later());
        next().complete(relayTo(session));

        Wire app = session.accept();
        String body = app.read().body();
        assertThat(body.length()).isGreaterThanOrEqualTo(blocks * block.length());
        assertThat(block.repeat(body.length() / block.length()).equals(body))
                .as("the bytes are the same")
                .isTrue();
        app.answer("stored");
        assertThat(client.read().body()).isEqualTo("stored");
    }

    @Test
    void heldRequestsKeepTheirOrderAndEveryOneOfManyTinyChunks() throws Exception {
        Wire client = porch.send(request("POST", "/", CHUNKED) + chunk("x").repeat(1000) + chunk("")
                + request("POST", "/", "Content-Length: 6") + "second");

        next().complete(new Decision.Pass(Porch.OWN));
        assertThat(client.read().body()).isEqualTo("x".repeat(1000));
        next().complete(new Decision.Pass(Porch.OWN));
        assertThat(client.read().body()).isEqualTo("second");
    }

    @Test
    void aDecisionThatFailsIsA503OnAConnectionThatLivesOn() throws Exception {
        Wire client = porch.send(request("POST", "/", "Content-Length: 4") + "body");

        next().completeExceptionally(new IOException("on purpose"));

        assertThat(client.read().refusal()).isEqualTo("503 Unavailable");
        client.send(request("GET", "/healthz"));
        assertThat(client.read().status()).isEqualTo(200);
    }

    @Test
    void aClientThatLeavesCancelsTheDecision() throws Exception {
        Wire client = porch.send(request("POST", "/", "Content-Length: 100") + "part");
        CompletableFuture<Decision> decision = next();

        client.close();

        await().atMost(Wire.LONGEST_WAIT).until(decision::isCancelled);
    }

    @Test
    void aMalformedChunkThatWasHeldIsRefused() throws Exception {
        Scripted session = rig.run();
        Wire client = porch.send(request("POST", "/", CHUNKED) + chunk("good") + "zz\r\n");

        next().complete(relayTo(session));

        assertThat(client.read().refusal()).isEqualTo("400 BadRequest");
    }

    private Decision later() {
        CompletableFuture<Decision> decision = new CompletableFuture<>();
        asked.add(decision);
        return new Decision.Later(decision);
    }

    private CompletableFuture<Decision> next() throws InterruptedException {
        return requireNonNull(asked.poll(1, TimeUnit.MINUTES), "no request came");
    }

    private static Decision relayTo(Scripted session) {
        HttpRequest root = new DefaultHttpRequest(HttpVersion.HTTP_1_1, HttpMethod.POST, "/");
        return Porch.relay(Porch.target(rig, session, session.instance().address()), root, Permit.ALWAYS, null);
    }
}

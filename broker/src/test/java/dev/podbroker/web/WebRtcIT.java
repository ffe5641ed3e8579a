package dev.podbroker.web;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Page;
import dev.podbroker.session.TurnCredentials;
import dev.podbroker.settings.BrokerSettings;
import dev.podbroker.settings.TurnSettings;
import dev.podbroker.store.Json;
import dev.podbroker.testing.LocalBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A real browser and a real TURN server, which knows nothing of the broker but the shared secret. */
class WebRtcIT {
    /** Sends a message between two peers that may use relays only. Gives what arrived and how, or why nothing could. */
    private static final String CONNECT = """
            async texts => {
              const peers = texts.map(text => new RTCPeerConnection({...JSON.parse(text), iceTransportPolicy: 'relay'}));
              const [caller, callee] = peers;
              const errors = new Set();
              const describe = async peer => {
                peer.onicecandidateerror = error => errors.add(error.errorCode);
                const gathered = new Promise(done => peer.onicecandidate = event => event.candidate || done());
                await peer.setLocalDescription();
                await gathered;
                return peer.localDescription;
              };
              const attempt = async () => {
                const channel = caller.createDataChannel('test');
                channel.onopen = () => channel.send('hello');
                const arrived = new Promise(done =>
                  callee.ondatachannel = event => event.channel.onmessage = message => done(message.data));
                const offer = await describe(caller);
                if (!offer.sdp.includes('a=candidate')) return 'no candidate: ' + [...errors];
                await callee.setRemoteDescription(offer);
                await caller.setRemoteDescription(await describe(callee));
                const message = await arrived;
                const stats = await caller.getStats();
                const transport = [...stats.values()].find(each => each.type === 'transport');
                const pair = stats.get(transport.selectedCandidatePairId);
                return `${message} by ${stats.get(pair.localCandidateId).candidateType}`;
              };
              const late = new Promise(done => setTimeout(() => done('timed out: ' + [...errors]), 90000));
              return Promise.race([attempt(), late]).finally(() => peers.forEach(peer => peer.close()));
            }
            """;

    @Test
    void mintedCredentialsOpenARelayedConnectionAndExpiredOnesAreRefused(@TempDir Path folder) throws IOException {
        try (Coturn coturn = new Coturn(folder);
                LocalBroker broker = new LocalBroker(
                        folder, "--broker.turn.urls=" + coturn.url(), "--broker.turn.secret=" + Coturn.SECRET);
                Tab tab = new Tab(broker)) {
            SampleApps.addSketchpad(broker);
            Page page = tab.page;
            // Without this Chromium uses the default route alone, and a test network may have none.
            page.context().grantPermissions(List.of("microphone"));
            page.navigate(tab.api.run("sketchpad"));
            Object fromApi = page.evaluate("fetch('/_broker/session/turn').then(reply => reply.text())");
            String fromFile = onlyFileIn(broker.data().resolve("turn"));
            TurnSettings settings = broker.bean(BrokerSettings.class).turn();
            Instant tooLongAgo = Instant.now().minus(settings.lifetime()).minusSeconds(60);
            String expired = Json.text(new TurnCredentials(settings).mint("earlier", tooLongAgo));

            assertThat(page.evaluate(CONNECT, List.of(fromApi, fromFile))).isEqualTo("hello by relay");
            assertThat(page.evaluate(CONNECT, List.of(expired, fromFile))).isEqualTo("no candidate: 401");
        }
    }

    private static String onlyFileIn(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return Files.readString(files.filter(file -> file.toString().endsWith(".json"))
                    .findFirst()
                    .orElseThrow());
        }
    }
}

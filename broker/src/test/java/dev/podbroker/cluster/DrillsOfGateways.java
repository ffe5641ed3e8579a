package dev.podbroker.cluster;

import static dev.podbroker.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.cluster.DrillRig.Replica;
import dev.podbroker.testing.Client;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Replaces the gateways one at a time, as a Deployment does. Nothing may fail for anybody. */
final class DrillsOfGateways {
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private final DrillRig rig;

    DrillsOfGateways(DrillRig rig) {
        this.rig = rig;
    }

    void roll(int count) throws IOException {
        // This launch outlasts the drain, since its pod never reaches the API server.
        DrillUser waiter = rig.coldUser();
        rig.controllers.forEach(controller -> controller.line().gate =
                request -> !(DrillStep.POD.isTakenBy(request) && request.line().contains(waiter.userId())));
        for (int i = 0; i < count; i++) {
            replace(rig.gateways.get(i % rig.gateways.size()), waiter);
        }
        rig.mend();
        waiter.askToStop();
        if (count >= rig.gateways.size()) {
            // Each stream was on some gateway, and all have gone.
            assertThat(rig.crowd.reconnects).hasValueGreaterThanOrEqualTo(rig.crowd.residents.size());
        }
    }

    private void replace(Replica gateway, DrillUser waiter) throws IOException {
        Broker broker = gateway.broker();
        Client direct = broker.client().as(waiter.person.address());
        String session = "/api/v1/sessions/" + waiter.app;
        Stream<String> events = Client.exchange(
                        direct.request(session + "/events").build(), HttpResponse.BodyHandlers.ofLines())
                .body();
        CompletableFuture<Long> eventsEnd = beside(events::count);
        CompletableFuture<Client.Reply> wait = beside(() -> direct.send("PUT", session + "?wait=120s", null));
        DrillUser resident = rig.crowd.residents.get(0);
        DrillStream busy = new DrillStream(broker.client().as(resident.person.address()), resident.url(), "/fast");
        waiter.awaitPhase("Starting");

        broker.signal("TERM");
        CompletableFuture<Integer> busyEnd = beside(() -> readToTheEnd(busy));
        rig.inService.remove(gateway);

        assertThat(busyEnd)
                .as("a stream that is in mid-frame")
                .succeedsWithin(PATIENCE)
                .isEqualTo(1012);
        assertThat(wait.thenApply(reply -> reply.status() + " " + reply.field("phase")))
                .as("a wait for a launch")
                .succeedsWithin(PATIENCE)
                .isEqualTo("200 Starting");
        assertThat(eventsEnd).as("an event stream").succeedsWithin(PATIENCE);
        try (DrillStream again = resident.stream("/")) {
            assertThat(again.read()).as("the stream, opened again").isEqualTo(DrillStream.DATA);
        }
        eventually().until(() -> !broker.alive());
        broker.start();
        broker.awaitReady();
        rig.inService.add(gateway);
    }

    private static int readToTheEnd(DrillStream stream) {
        try (stream) {
            int code = stream.read();
            while (code == DrillStream.DATA) {
                code = stream.read();
            }
            return code;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static <T> CompletableFuture<T> beside(Supplier<T> work) {
        return CompletableFuture.supplyAsync(work, task -> new Thread(task).start());
    }
}

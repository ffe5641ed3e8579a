package dev.podbroker.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.podbroker.testing.Client;
import dev.podbroker.testing.LocalBroker;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LastCallTest {
    private static final String SESSION = "/api/v1/sessions/mute";
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    @Test
    void aGatewayThatExitsAnswersItsWaitsAndEndsItsEventStreamsWhole(@TempDir Path folder) throws IOException {
        CompletableFuture<Client.Reply> wait;
        CompletableFuture<List<String>> events;
        CompletableFuture<List<String>> log;
        try (LocalBroker broker = new LocalBroker(folder, "--broker.auth=header", "--broker.routing=path")) {
            broker.putApp("mute", "container: {command: [sleep, '3600']}");
            Client ada = broker.client().as("ada@example.com");
            wait = beside(() -> ada.launch("mute"));
            await().atMost(PATIENCE).until(() -> ada.session("mute").field("reason"), "WaitingForApp"::equals);
            events = follow(ada, SESSION + "/events");
            log = follow(ada, SESSION + "/logs?follow=true");
        }

        assertThat(wait.thenApply(reply -> reply.status() + " " + reply.field("phase")))
                .succeedsWithin(PATIENCE)
                .isEqualTo("200 Starting");
        assertThat(events).succeedsWithin(PATIENCE).asString().contains("Starting");
        assertThat(log).succeedsWithin(PATIENCE).asString().contains("event: end", "TimeLimit");
    }

    /** Returns once the reply has begun. It fails if that is cut short. */
    private static CompletableFuture<List<String>> follow(Client client, String target) {
        Stream<String> lines = Client.exchange(client.request(target).build(), HttpResponse.BodyHandlers.ofLines())
                .body();
        return beside(lines::toList);
    }

    private static <T> CompletableFuture<T> beside(Supplier<T> work) {
        return CompletableFuture.supplyAsync(work, task -> new Thread(task).start());
    }
}

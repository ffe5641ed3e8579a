package dev.podbroker.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.podbroker.store.Json;
import dev.podbroker.testing.Client;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Scanner;
import java.util.concurrent.CopyOnWriteArrayList;
import tools.jackson.databind.JsonNode;

/** An open stream of server-sent events, and those that have arrived. */
record Events(int status, List<JsonNode> received, InputStream body) implements AutoCloseable {
    private static final String DATA = "data: ";

    static Events open(Client client, String target) {
        HttpResponse<InputStream> response =
                Client.exchange(client.request(target).build(), HttpResponse.BodyHandlers.ofInputStream());
        Events events = new Events(response.statusCode(), new CopyOnWriteArrayList<>(), response.body());
        Thread reader = new Thread(events::read);
        reader.setDaemon(true);
        reader.start();
        return events;
    }

    List<String> phases() {
        return received.stream().map(event -> event.path("phase").asString()).toList();
    }

    @Override
    public void close() throws IOException {
        body.close();
    }

    private void read() {
        Scanner lines = new Scanner(body, UTF_8);
        while (lines.hasNextLine()) {
            String line = lines.nextLine();
            if (line.startsWith(DATA)) {
                received.add(Json.parse(line.substring(DATA.length()), JsonNode.class));
            }
        }
    }
}

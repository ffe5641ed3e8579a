package dev.podbroker.controller;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import dev.podbroker.catalog.Choices;
import dev.podbroker.identity.Keys;
import dev.podbroker.session.Instance;
import dev.podbroker.session.Launch;
import dev.podbroker.session.Stamp;
import dev.podbroker.settings.Routing;
import dev.podbroker.testing.Samples;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class IdleProberTest {
    private static final Instant NOW = Instant.parse("2030-01-01T12:00:00Z");
    private static final Keys KEYS = Keys.parse(Keys.generate());
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private final BlockingQueue<String> woken = new LinkedBlockingQueue<>();
    private volatile HttpHandler app;
    private HttpServer server;
    private Instance instance;

    @BeforeEach
    void listen() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> app.handle(exchange));
        server.start();
        Launch launch = Samples.launch("""
                container: {stripPrefix: false, headers: {Authorization: "token $(BROKER_SECRET)"}}
                idle: {probe: {path: "/api/status?quiet=1", field: busy}}
                """, Choices.NONE, Routing.PATH);
        Stamp stamp = launch.stamp(new Launch.Place("127.0.0.1", 80, null, "/app", "http://broker"));
        instance = new Instance(
                launch.name(), "uid", stamp, Instance.State.STARTED, null, server.getAddress(), NOW, NOW, true);
    }

    @AfterEach
    void close() {
        server.stop(0);
    }

    @Test
    void asksBelowTheAppsBaseWithItsHeadersAndRemembersTheLastUse() throws InterruptedException {
        List<String> asked = new CopyOnWriteArrayList<>();
        try (IdleProber prober = prober(PATIENCE)) {
            app = exchange -> {
                asked.add(exchange.getRequestURI() + " "
                        + exchange.getRequestHeaders().getFirst("Authorization"));
                answering(200, "{\"busy\": true}").handle(exchange);
            };
            assertThat(read(prober)).isEqualTo(new Reading(NOW, NOW, null));
            assertThat(asked).containsExactly("/web/api/status?quiet=1 token " + instance.secret(KEYS));

            app = answering(200, "{\"busy\": false}");
            assertThat(read(prober)).isEqualTo(new Reading(NOW, NOW, null));
            app = answering(302, "{\"busy\": true}");
            assertThat(read(prober)).isEqualTo(new Reading(NOW, NOW, "The app answered 302."));
        }
    }

    @Test
    void anAnswerThatIsEmptyOrEndlessOrNeverComesIsAFailure() throws InterruptedException {
        try (IdleProber prober = prober(PATIENCE)) {
            app = answering(200, "");
            assertThat(read(prober).failure()).isNotNull();

            app = exchange -> {
                exchange.sendResponseHeaders(200, 0);
                while (true) {
                    exchange.getResponseBody().write(" ".repeat(4096).getBytes(UTF_8));
                }
            };
            assertThat(read(prober).failure()).isEqualTo("The answer is longer than 64 KiB.");
        }
        try (IdleProber prober = prober(Duration.ofSeconds(1))) {
            app = exchange -> {};
            assertThat(read(prober).failure()).isEqualTo("The app did not answer within 1s.");
        }
        try (IdleProber prober = prober(PATIENCE)) {
            app = exchange -> exchange.close();
            assertThat(read(prober).failure()).isEqualTo("The connection failed.");
        }
    }

    private IdleProber prober(Duration answerLimit) {
        return new IdleProber(() -> KEYS, Clock.fixed(NOW, ZoneOffset.UTC), answerLimit, woken::add);
    }

    private Reading read(IdleProber prober) throws InterruptedException {
        prober.ask(instance);
        assertThat(woken.poll(2, TimeUnit.MINUTES)).isEqualTo(instance.sessionId());
        return prober.readingOf(instance);
    }

    private static HttpHandler answering(int status, String body) {
        return exchange -> {
            try (exchange) {
                exchange.sendResponseHeaders(status, 0);
                exchange.getResponseBody().write(body.getBytes(UTF_8));
            }
        };
    }
}

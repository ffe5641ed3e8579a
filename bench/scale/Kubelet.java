import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reports each new pod as running and ready at once, and answers for all of them on one loopback port. */
final class Kubelet {
    private final ApiServer api;
    private final HttpServer pods;
    private final AtomicLong probes = new AtomicLong();

    Kubelet(ApiServer api) throws Exception {
        this.api = api;
        System.setProperty("sun.net.httpserver.nodelay", "true");
        pods = HttpServer.create(new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0), 4096);
        pods.createContext("/", this::answer);
        pods.start();
        new Thread(this::watch).start();
    }

    /** The API server ends a watch that falls behind, as one may while copies pour in. */
    private void watch() {
        HttpRequest watch = api.request(
                        "/api/v1/pods?watch=true&resourceVersion=0&fieldSelector=status.phase%3DPending")
                .build();
        while (true) {
            HttpResponse<Stream<String>> reply =
                    api.client().sendAsync(watch, BodyHandlers.ofLines()).join();
            if (reply.statusCode() != 200) {
                throw new IllegalStateException(
                        "The watch of pods was refused: " + reply.body().toList());
            }
            reply.body()
                    .filter(event -> event.startsWith("{\"type\":\"ADDED\""))
                    .forEach(this::run);
        }
    }

    int port() {
        return pods.getAddress().getPort();
    }

    /** How many idle probes have been answered. */
    long probes() {
        return probes.get();
    }

    /** The page names whom the relay has let in. No pod is ever in use, so that the broker has no news to record. */
    private void answer(HttpExchange exchange) throws IOException {
        boolean probe = exchange.getRequestURI().getPath().equals("/status");
        if (probe) {
            probes.incrementAndGet();
        }
        byte[] body = (probe
                        ? "{\"last_activity\": \"2020-01-01T00:00:00Z\"}"
                        : "for " + exchange.getRequestHeaders().getFirst("X-Forwarded-Email"))
                .getBytes(UTF_8);
        exchange.sendResponseHeaders(200, body.length);
        exchange.getResponseBody().write(body);
        exchange.close();
    }

    private void run(String event) {
        Instant now = Instant.now().truncatedTo(ChronoUnit.SECONDS);
        String conditions = Stream.of(
                        "PodReadyToStartContainers", "Initialized", "Ready", "ContainersReady", "PodScheduled")
                .map(type ->
                        "{\"type\": \"%s\", \"status\": \"True\", \"lastTransitionTime\": \"%s\"}".formatted(type, now))
                .collect(Collectors.joining(","));
        String status = """
                {"status": {"phase": "Running", "startTime": "%1$s", "conditions": [%2$s],
                  "hostIP": "127.0.0.1", "podIP": "127.0.0.1", "podIPs": [{"ip": "127.0.0.1"}],
                  "containerStatuses": [{"name": "app", "ready": true, "started": true, "restartCount": 0,
                    "image": "example.com/notes:1", "imageID": "example.com/notes@sha256:%3$s",
                    "containerID": "containerd://%3$s", "state": {"running": {"startedAt": "%1$s"}}}]}}
                """.formatted(
                now, conditions, AuditLog.field(event, "uid").replace("-", "").repeat(2));
        HttpRequest patch = api.request("/api/v1/namespaces/%s/pods/%s/status?fieldManager=kubelet"
                        .formatted(AuditLog.field(event, "namespace"), AuditLog.field(event, "name")))
                .header("Content-Type", "application/merge-patch+json")
                .method("PATCH", BodyPublishers.ofString(status))
                .build();
        // The launch that waits for this pod fails the run.
        var unused = api.client().sendAsync(patch, BodyHandlers.ofString()).whenComplete(Kubelet::complain);
    }

    private static void complain(HttpResponse<String> reply, Throwable failure) {
        if (failure != null || reply.statusCode() != 200) {
            System.err.println("scale: a pod's status was not written: " + (failure != null ? failure : reply.body()));
        }
    }
}

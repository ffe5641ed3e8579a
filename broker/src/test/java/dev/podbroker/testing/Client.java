package dev.podbroker.testing;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.store.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** Calls a broker on loopback, with some headers of its own on every request. It follows no redirect. */
public record Client(int port, Map<String, String> headers) {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    public record Reply(HttpResponse<String> raw) {
        public int status() {
            return raw.statusCode();
        }

        public String body() {
            return raw.body();
        }

        public String header(String name) {
            return raw.headers().firstValue(name).orElse(null);
        }

        public JsonNode json() {
            return Json.parse(raw.body(), JsonNode.class);
        }

        /** A field of the JSON body, or the empty string. */
        public String field(String name) {
            return json().path(name).asString("");
        }

        /** What a browser would send back of the cookie that this reply sets. */
        public String cookie() {
            return requireNonNull(header("Set-Cookie"), this::toString).split(";", -1)[0];
        }

        /** The status and reason of one of the broker's own refusals, such as {@code 403 NotAdmin}. */
        public String refusal() {
            return status() + " " + (body().startsWith("{") ? field("reason") : body());
        }

        @Override
        public String toString() {
            return status() + " " + body();
        }
    }

    public Client(int port) {
        this(port, Map.of());
    }

    public Client with(String header, String value) {
        Map<String, String> more = new LinkedHashMap<>(headers);
        more.put(header, value);
        return new Client(port, more);
    }

    /** Signed in, for a broker with {@code --auth header}. */
    public Client as(String user, String... groups) {
        Client signedIn = with("X-Forwarded-Email", user);
        return groups.length == 0 ? signedIn : signedIn.with("X-Forwarded-Groups", String.join(",", groups));
    }

    /** Addressed to the host of this URL. */
    public Client at(String url) {
        return with("Host", URI.create(url).getRawAuthority());
    }

    public Reply get(String target) {
        return send("GET", target, null);
    }

    /** Gets a URL that the broker gave out, whatever its host. */
    public Reply visit(String url) {
        return at(url).get(url.substring(url.indexOf('/', "https://".length())));
    }

    public Reply send(String method, String target, String body) {
        HttpRequest.Builder request = request(target)
                .method(
                        method,
                        body == null ? HttpRequest.BodyPublishers.noBody() : HttpRequest.BodyPublishers.ofString(body));
        if (body != null && !headers.containsKey("Content-Type")) {
            request.header("Content-Type", "application/json");
        }
        return new Reply(exchange(request.build(), HttpResponse.BodyHandlers.ofString()));
    }

    public HttpRequest.Builder request(String target) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + target))
                .timeout(Duration.ofMinutes(3));
        headers.forEach(request::header);
        return request;
    }

    public static <T> HttpResponse<T> exchange(HttpRequest request, HttpResponse.BodyHandler<T> body) {
        try {
            return HTTP.send(request, body);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }

    public List<String> appNames() {
        return get("/api/v1/apps")
                .json()
                .path("items")
                .valueStream()
                .map(app -> app.path("name").asString())
                .toList();
    }

    public Reply session(String app) {
        return get("/api/v1/sessions/" + app);
    }

    /** Launches, and waits until the session is Running or Failed. */
    public Reply launch(String app) {
        return send("PUT", "/api/v1/sessions/" + app + "?wait=120s", null);
    }

    /** Launches, insists that the session runs, and returns its URL. */
    public String run(String app) {
        Reply launched = launch(app);
        assertThat(launched.field("phase")).as("%s", launched).isEqualTo("Running");
        return launched.field("url");
    }

    /** Stops, and waits until the session is Stopped. */
    public void stop(String app) {
        Reply stopped = send("DELETE", "/api/v1/sessions/" + app + "?wait=120s", null);
        assertThat(stopped.field("phase")).as("%s", stopped).isEqualTo("Stopped");
    }
}

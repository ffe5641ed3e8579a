package dev.podbroker.cli.client;

import dev.podbroker.doctor.Outside;
import dev.podbroker.store.Json;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Flow;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** Calls one broker. It follows no redirect, so the token goes nowhere else. */
final class Api {
    private static final Duration TO_CONNECT = Duration.ofSeconds(10);

    /** The broker itself gives up on a write after 30 s, and says why. */
    private static final Duration TO_ANSWER = Duration.ofSeconds(45);

    /** A shorter one would match ordinary words. */
    private static final int SHORTEST_REAL_TOKEN = 16;

    private final Login login;
    private final HttpClient http;
    private boolean answered;

    Api(Login login) {
        this.login = login;
        HttpClient.Builder builder =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).connectTimeout(TO_CONNECT);
        if (login.caFile() != null) {
            builder.sslContext(new Outside(Outside.Resolver.SYSTEM, CaFile.read(login.caFile())).tls());
        }
        http = builder.build();
    }

    JsonNode get(String target) {
        return send("GET", target, null);
    }

    /** The reply, if it has this field. Any JSON at all would otherwise pass for an empty list or a session. */
    JsonNode having(String field, JsonNode reply) {
        if (!reply.hasNonNull(field)) {
            throw notABroker("its reply has no " + field);
        }
        return reply;
    }

    /** The target is a path below {@code /api/v1/}, already encoded. */
    JsonNode send(String method, String target, @Nullable JsonNode content) {
        try (Body body = open(method, target, content, "application/json", TO_ANSWER)) {
            return object(body.rest(Deadline.in(TO_ANSWER)));
        } catch (IOException | TimeoutException e) {
            throw unreachable(e);
        }
    }

    /** The body of an event stream, which the caller closes. */
    Body stream(String target, Deadline deadline) {
        try {
            return open(
                    "GET",
                    target,
                    null,
                    "text/event-stream",
                    deadline.orWithin(TO_ANSWER).left().plusMillis(1));
        } catch (IOException | TimeoutException e) {
            throw unreachable(e);
        }
    }

    /** Whether any call has succeeded. A broker that has never answered is not waited for. */
    boolean hasAnswered() {
        return answered;
    }

    JsonNode object(String text) {
        JsonNode parsed = parse(text);
        if (!parsed.isObject()) {
            throw notABroker("its reply is not the API's JSON");
        }
        return parsed;
    }

    ClientException notABroker(String why) {
        return new ClientException(
                Exit.ERROR, "NotABroker", login.server() + " does not answer as Pod Broker does: " + why + ".");
    }

    ClientException unreachable(Exception failure) {
        if (failure instanceof SSLHandshakeException) {
            return new ClientException(
                    Exit.ERROR,
                    "TlsFailed",
                    "TLS with " + login.server() + " failed: " + Outside.describe(failure)
                            + ". For a private authority, use --ca-file.");
        }
        String why = failure instanceof TimeoutException ? "it fell silent" : Outside.describe(failure);
        return new ClientException(
                Exit.UNAVAILABLE, "Unreachable", login.server() + " cannot be reached: " + why + ".");
    }

    private Body open(String method, String target, @Nullable JsonNode content, String type, Duration patience)
            throws IOException, TimeoutException {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(login.server() + "/api/v1/" + target))
                .timeout(patience)
                .header("Authorization", "Bearer " + login.token())
                .header("Accept", type)
                .header("User-Agent", "podbroker");
        if (content == null) {
            request.method(method, HttpRequest.BodyPublishers.noBody());
        } else {
            request.header("Content-Type", "application/json")
                    .method(method, HttpRequest.BodyPublishers.ofString(Json.text(content)));
        }
        HttpResponse<Flow.Publisher<List<ByteBuffer>>> reply;
        try {
            reply = http.send(request.build(), HttpResponse.BodyHandlers.ofPublisher());
        } catch (InterruptedException e) {
            throw ClientException.interrupted();
        }
        Body body = new Body();
        reply.body().subscribe(body);
        if (reply.statusCode() == 200
                && reply.headers().firstValue("Content-Type").orElse("").startsWith(type)) {
            answered = true;
            return body;
        }
        try (body) {
            throw refusal(reply.statusCode(), parse(withoutToken(body.rest(Deadline.in(patience)))));
        }
    }

    /** An error ends up in a job's log, and some proxies quote the request's headers. */
    private String withoutToken(String text) {
        return login.token().length() < SHORTEST_REAL_TOKEN ? text : text.replace(login.token(), "[token]");
    }

    private ClientException refusal(int status, JsonNode problem) {
        Exit exit = Exit.ofStatus(status);
        if (problem.path("reason").isString() && problem.path("detail").isString()) {
            String detail = problem.path("detail").asString();
            String field = problem.path("field").asString("");
            return new ClientException(
                    exit,
                    problem.path("reason").asString(),
                    exit == Exit.SIGNED_OUT
                            ? "The token was not accepted. " + detail + " To sign in: podbroker login " + login.server()
                            : field.isEmpty() ? detail : field + ": " + detail);
        }
        if (status / 100 == 3) {
            return notABroker("it redirects. Check the scheme, and that a sign-in proxy lets bearer tokens through");
        }
        // Such answers come from a proxy in front.
        return exit == Exit.UNAVAILABLE || exit == Exit.SIGNED_OUT || exit == Exit.REFUSED
                ? new ClientException(
                        exit,
                        "Http" + status,
                        "A proxy or another server at " + login.server() + " answered with status " + status + ".")
                : notABroker(status == 200 ? "its reply is not the API's JSON" : "status " + status);
    }

    private static JsonNode parse(String text) {
        try {
            return Json.parse(text, JsonNode.class);
        } catch (JacksonException e) {
            return Json.tree(null);
        }
    }
}

package dev.podbroker.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.store.Json;
import dev.podbroker.testing.Client;
import dev.podbroker.testing.Schemas;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.web.util.UriUtils;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Calls a broker as its OpenAPI document says, and holds each request and reply against the document. */
final class Described {
    private final ObjectNode document;
    private final List<Operation> operations = new ArrayList<>();
    private final Set<String> answered = new HashSet<>();

    record Operation(String method, String path, JsonNode spec, List<JsonNode> parameters) {
        String id() {
            return spec.path("operationId").asString("");
        }

        String route() {
            return method + " " + path;
        }
    }

    Described(JsonNode served) {
        document = (ObjectNode) served.deepCopy();
        close(document);
        document.path("paths")
                .forEachEntry((path, item) -> item.forEachEntry((method, spec) -> {
                    if (spec.has("responses")) {
                        List<JsonNode> parameters = Stream.of(item, spec)
                                .flatMap(owner -> owner.path("parameters").valueStream())
                                .map(this::resolved)
                                .toList();
                        operations.add(new Operation(method.toUpperCase(Locale.ROOT), path, spec, parameters));
                    }
                }));
    }

    List<Operation> operations() {
        return operations;
    }

    /** The operations that have not yet been seen to succeed. */
    List<String> untried() {
        return operations.stream()
                .map(Operation::id)
                .filter(id -> !answered.contains(id))
                .toList();
    }

    /** Insists on success. Arguments are {@code name=value}; a required parameter that has none takes its example. */
    JsonNode call(Client client, String id, String body, String... arguments) {
        JsonNode reply = exchange(client, id, body, true, arguments);
        answered.add(id);
        return reply;
    }

    JsonNode refusal(Client client, String id, String body, String... arguments) {
        return exchange(client, id, body, false, arguments);
    }

    JsonNode resolved(JsonNode node) {
        return node.has("$ref")
                ? document.requiredAt(node.get("$ref").asString().substring(1))
                : node;
    }

    List<String> faults(JsonNode schema, JsonNode value) {
        ObjectNode whole = (ObjectNode) schema.deepCopy();
        whole.set("components", document.get("components"));
        return Schemas.faults(whole, value);
    }

    private JsonNode exchange(Client client, String id, String body, boolean succeeds, String... arguments) {
        Operation operation = operations.stream()
                .filter(each -> each.id().equals(id))
                .findFirst()
                .orElseThrow(() -> new AssertionError("No operation is named " + id));
        HttpRequest.Builder request = client.request(target(operation, arguments));
        if (body == null) {
            request.method(operation.method(), HttpRequest.BodyPublishers.noBody());
        } else {
            Map.Entry<String, JsonNode> content = operation
                    .spec()
                    .requiredAt("/requestBody/content")
                    .properties()
                    .iterator()
                    .next();
            if (content.getKey().equals("application/json")) {
                assertThat(faults(content.getValue().get("schema"), Json.parse(body, JsonNode.class)))
                        .as("the body of %s", id)
                        .isEmpty();
            }
            request.header("Content-Type", content.getKey())
                    .method(operation.method(), HttpRequest.BodyPublishers.ofString(body));
        }
        HttpResponse<Stream<String>> reply = Client.exchange(request.build(), HttpResponse.BodyHandlers.ofLines());
        String type = reply.headers().firstValue("Content-Type").orElse("").split(";", -1)[0];
        String text;
        try (Stream<String> lines = reply.body()) {
            text = type.equals("text/event-stream")
                    ? lines.filter(line -> line.startsWith("data:"))
                            .findFirst()
                            .orElseThrow()
                            .substring(5)
                    : lines.collect(Collectors.joining("\n"));
        }
        String what = operation.route() + " gave " + reply.statusCode() + " " + text;
        assertThat(reply.statusCode() < 300).as("%s", what).isEqualTo(succeeds);
        JsonNode media = resolved(
                        operation.spec().path("responses").path(succeeds ? "" + reply.statusCode() : "default"))
                .path("content")
                .path(type);
        assertThat(media.isObject()).as("%s is described for %s", type, what).isTrue();
        if (!type.endsWith("json") && !media.has("x-data")) {
            return Json.tree(text);
        }
        JsonNode value = Json.parse(text, JsonNode.class);
        assertThat(faults(media.get(media.has("x-data") ? "x-data" : "schema"), value))
                .as("%s", what)
                .isEmpty();
        return value;
    }

    private static String target(Operation operation, String... arguments) {
        Map<String, String> given = new HashMap<>();
        Stream.of(arguments).map(argument -> argument.split("=", 2)).forEach(pair -> given.put(pair[0], pair[1]));
        String path = operation.path();
        List<String> query = new ArrayList<>();
        for (JsonNode parameter : operation.parameters()) {
            String name = parameter.get("name").asString();
            String value = given.remove(name);
            if (value == null && parameter.path("required").asBoolean(false)) {
                assertThat(parameter.has("example"))
                        .as("%s of %s has an example", name, operation.id())
                        .isTrue();
                value = parameter.get("example").asString();
            }
            if (value != null && parameter.get("in").asString().equals("path")) {
                path = path.replace("{" + name + "}", UriUtils.encode(value, UTF_8));
            } else if (value != null) {
                query.add(name + "=" + UriUtils.encode(value, UTF_8));
            }
        }
        assertThat(given)
                .as("parameters that %s does not describe", operation.id())
                .isEmpty();
        return query.isEmpty() ? path : path + "?" + String.join("&", query);
    }

    /** The served document leaves room for new fields. Here, one that it does not describe is a fault. */
    private static void close(JsonNode node) {
        node.forEach(Described::close);
        if (node instanceof ObjectNode schema
                && schema.has("type")
                && schema.has("properties")
                && !schema.has("additionalProperties")) {
            schema.put("additionalProperties", false);
        }
    }
}

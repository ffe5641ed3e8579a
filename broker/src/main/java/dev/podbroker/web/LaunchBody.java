package dev.podbroker.web;

import dev.podbroker.catalog.Choices;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.http.server.reactive.ServerHttpRequest;
import reactor.core.publisher.Mono;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** Reads the body of a launch. */
final class LaunchBody {
    private LaunchBody() {}

    static Mono<Choices> read(ServerHttpRequest request) {
        return JsonBody.read(request, LaunchBody::choices).defaultIfEmpty(Choices.NONE);
    }

    private static Choices choices(JsonParser parser) {
        String nodeTier = null;
        String imageRepo = null;
        String imageTag = null;
        Map<String, String> params = Map.of();
        for (String field = parser.nextName(); field != null; field = parser.nextName()) {
            switch (field) {
                case "nodeTier" -> nodeTier = text(parser, field);
                case "imageRepo" -> imageRepo = text(parser, field);
                case "imageTag" -> imageTag = text(parser, field);
                case "params" -> params = params(parser);
                default ->
                    throw Failure.invalid(
                            "UnknownField",
                            field,
                            "There is no field named " + field
                                    + ". The fields are nodeTier, params, imageTag and imageRepo.");
            }
        }
        return new Choices(nodeTier, imageRepo, imageTag, params);
    }

    private static Map<String, String> params(JsonParser parser) {
        Map<String, String> params = new HashMap<>();
        JsonToken start = parser.nextToken();
        if (start == JsonToken.VALUE_NULL) {
            return params;
        }
        if (start != JsonToken.START_OBJECT) {
            throw Failure.invalid("InvalidOption", "params", "params must be an object of names and values.");
        }
        for (String name = parser.nextName(); name != null; name = parser.nextName()) {
            String value = text(parser, "params." + name);
            if (value != null) {
                params.put(name, value);
            }
        }
        return params;
    }

    private static @Nullable String text(JsonParser parser, String field) {
        return JsonBody.text(parser, field, "InvalidOption");
    }
}

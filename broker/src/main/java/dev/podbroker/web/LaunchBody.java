package dev.podbroker.web;

import com.google.re2j.Pattern;
import dev.podbroker.catalog.Choices;
import dev.podbroker.catalog.Durations;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.core.io.buffer.DataBufferLimitException;
import org.springframework.core.io.buffer.DataBufferUtils;
import org.springframework.http.HttpHeaders;
import org.springframework.http.server.reactive.ServerHttpRequest;
import reactor.core.publisher.Mono;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.core.json.JsonFactory;

/** Reads the body of a launch. It goes token by token, so that a tag written {@code 1.10} is not read as 1.1. */
final class LaunchBody {
    private static final int LARGEST_BYTES = 64 * 1024;
    private static final Duration LONGEST_UPLOAD = Duration.ofSeconds(30);

    /** The last two are what curl and fetch claim when they are told nothing. */
    private static final Pattern READ_AS_JSON =
            Pattern.compile("(?i)(application/([^;]+\\+)?json|application/x-www-form-urlencoded|text/plain)\\s*(;.*)?");

    private static final JsonFactory JSON = JsonFactory.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .build();

    private LaunchBody() {}

    static Mono<Choices> read(ServerHttpRequest request) {
        return DataBufferUtils.join(request.getBody(), LARGEST_BYTES)
                .map(LaunchBody::drain)
                .filter(body -> body.length > 0)
                .map(body -> parse(body, request.getHeaders().getFirst(HttpHeaders.CONTENT_TYPE)))
                .defaultIfEmpty(Choices.NONE)
                .onErrorMap(
                        DataBufferLimitException.class,
                        large -> new Failure(
                                413, "BodyTooLarge", "The body may hold at most " + LARGEST_BYTES / 1024 + " KiB."))
                .timeout(
                        LONGEST_UPLOAD,
                        Mono.error(() -> new Failure(
                                408,
                                "BodyTooSlow",
                                "The body did not arrive within " + Durations.format(LONGEST_UPLOAD) + ".")));
    }

    private static byte[] drain(DataBuffer buffer) {
        byte[] bytes = new byte[buffer.readableByteCount()];
        buffer.read(bytes);
        DataBufferUtils.release(buffer);
        return bytes;
    }

    private static Choices parse(byte[] body, @Nullable String type) {
        if (type != null && !READ_AS_JSON.matches(type)) {
            throw new Failure(415, "UnsupportedMediaType", "The body must be JSON, not " + type + ".");
        }
        try (JsonParser parser = JSON.createParser(ObjectReadContext.empty(), body)) {
            JsonToken first = parser.nextToken();
            if (first == null) {
                return Choices.NONE;
            }
            if (first != JsonToken.START_OBJECT) {
                throw malformed("The body must be a JSON object, such as {\"nodeTier\": \"small\"}.");
            }
            Choices choices = choices(parser);
            if (parser.nextToken() != null) {
                throw malformed("The body goes on after its JSON object.");
            }
            return choices;
        } catch (JacksonException e) {
            TokenStreamLocation at = e.getLocation();
            String where = at == null ? "" : " at line " + at.getLineNr() + ", column " + at.getColumnNr();
            throw malformed("The body is not valid JSON" + where + ": " + e.getOriginalMessage());
        }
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

    /** Null stands for a value that was not given. */
    private static @Nullable String text(JsonParser parser, String field) {
        JsonToken token = parser.nextToken();
        if (token == null || !token.isScalarValue()) {
            throw Failure.invalid("InvalidOption", field, field + " must be a string, a number or a boolean.");
        }
        return token == JsonToken.VALUE_NULL ? null : parser.getString();
    }

    private static Failure malformed(String detail) {
        return new Failure(400, "MalformedBody", detail);
    }
}

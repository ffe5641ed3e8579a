package dev.podbroker.web;

import com.google.re2j.Pattern;
import dev.podbroker.catalog.Durations;
import dev.podbroker.identity.User;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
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

/** Reads a request's JSON object, within limits of size and time. It goes token by token, so that {@code 1.10} stays so. */
final class JsonBody {
    private static final int LARGEST_BYTES = 64 * 1024;
    private static final Duration LONGEST_UPLOAD = Duration.ofSeconds(30);

    /** The last two are what curl and fetch claim when they are told nothing. */
    private static final Pattern READ_AS_JSON =
            Pattern.compile("(?i)(application/([^;]+\\+)?json|application/x-www-form-urlencoded|text/plain)\\s*(;.*)?");

    private static final JsonFactory JSON = JsonFactory.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .build();

    private JsonBody() {}

    /** Empty if there is no body. The reader gets the parser just inside the object, and reads it to its end. */
    static <T> Mono<T> read(ServerHttpRequest request, Function<JsonParser, T> reader) {
        return bytes(request)
                .flatMap(body ->
                        Mono.justOrEmpty(parse(body, request.getHeaders().getFirst(HttpHeaders.CONTENT_TYPE), reader)));
    }

    /** The body as it was sent, within the same limits. Empty if there is none. */
    static Mono<byte[]> bytes(ServerHttpRequest request) {
        return DataBufferUtils.join(request.getBody(), LARGEST_BYTES)
                .map(JsonBody::drain)
                .filter(body -> body.length > 0)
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

    /** An object of plain values under these names. One that is null or blank is left out. */
    static Mono<Map<String, String>> fields(ServerHttpRequest request, String... names) {
        return verbatim(request, names).map(fields -> {
            Map<String, String> stripped = new HashMap<>(fields);
            stripped.replaceAll((name, value) -> value.strip());
            stripped.values().removeIf(String::isEmpty);
            return stripped;
        });
    }

    /** As {@link #fields}, for texts whose white space counts. */
    static Mono<Map<String, String>> verbatim(ServerHttpRequest request, String... names) {
        return read(request, parser -> {
                    Map<String, String> fields = new HashMap<>();
                    for (String name = parser.nextName(); name != null; name = parser.nextName()) {
                        requireKnown(name, List.of(names));
                        String value = text(parser, name, "InvalidField");
                        if (value != null) {
                            fields.put(name, value);
                        }
                    }
                    return fields;
                })
                .defaultIfEmpty(Map.of());
    }

    static void requireKnown(String field, List<String> known) {
        if (!known.contains(field)) {
            throw Failure.invalid(
                    "UnknownField",
                    field,
                    "There is no field named " + field + ". This route takes " + String.join(", ", known) + ".");
        }
    }

    /** The next value, which must be a list of strings. They keep their order, and each counts once. */
    static Set<String> texts(JsonParser parser, Supplier<Failure> otherwise) {
        if (parser.nextToken() != JsonToken.START_ARRAY) {
            throw otherwise.get();
        }
        Set<String> texts = new LinkedHashSet<>();
        for (JsonToken token = parser.nextToken(); token != JsonToken.END_ARRAY; token = parser.nextToken()) {
            if (token != JsonToken.VALUE_STRING) {
                throw otherwise.get();
            }
            texts.add(parser.getString());
        }
        return texts;
    }

    /** The next value. Null stands for one that was not given. */
    static @Nullable String text(JsonParser parser, String field, String reason) {
        JsonToken token = parser.nextToken();
        if (token == null || !token.isScalarValue()) {
            throw Failure.invalid(reason, field, field + " must be a string, a number or a boolean.");
        }
        return token == JsonToken.VALUE_NULL ? null : parser.getString();
    }

    static Duration duration(Map<String, String> fields, String name, Duration usual, Duration longest) {
        String text = fields.get(name);
        if (text == null) {
            return Collections.min(List.of(usual, longest));
        }
        return Durations.parse(text)
                .filter(asked -> !asked.isZero() && asked.compareTo(longest) <= 0)
                .orElseThrow(() -> Failure.invalid(
                        "InvalidField",
                        name,
                        name + " must be a duration such as 8h or 7d, of at most " + Durations.format(longest) + "."));
    }

    static User user(String field, @Nullable String text) {
        return Optional.ofNullable(text)
                .flatMap(User::parse)
                .orElseThrow(() -> Failure.invalid("InvalidField", field, field + " must be a user's address."));
    }

    private static byte[] drain(DataBuffer buffer) {
        byte[] bytes = new byte[buffer.readableByteCount()];
        buffer.read(bytes);
        DataBufferUtils.release(buffer);
        return bytes;
    }

    private static <T> Optional<T> parse(byte[] body, @Nullable String type, Function<JsonParser, T> reader) {
        if (type != null && !READ_AS_JSON.matches(type)) {
            throw new Failure(415, "UnsupportedMediaType", "The body must be JSON, not " + type + ".");
        }
        try (JsonParser parser = JSON.createParser(ObjectReadContext.empty(), body)) {
            JsonToken first = parser.nextToken();
            if (first == null) {
                return Optional.empty();
            }
            if (first != JsonToken.START_OBJECT) {
                throw malformed("The body must be a JSON object, such as {\"name\": \"value\"}.");
            }
            T value = reader.apply(parser);
            if (parser.nextToken() != null) {
                throw malformed("The body goes on after its JSON object.");
            }
            return Optional.of(value);
        } catch (JacksonException e) {
            TokenStreamLocation at = e.getLocation();
            String where = at == null ? "" : " at line " + at.getLineNr() + ", column " + at.getColumnNr();
            throw malformed("The body is not valid JSON" + where + ": " + e.getOriginalMessage());
        }
    }

    private static Failure malformed(String detail) {
        return new Failure(400, "MalformedBody", detail);
    }
}

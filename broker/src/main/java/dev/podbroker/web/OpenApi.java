package dev.podbroker.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.springframework.core.io.Resource;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

/**
 * The API's description, merged from the resources {@code openapi/<topic>.yaml}. What would be repeated is filled in:
 * each operation gets its topic as a tag and a problem document as its default reply, and an object without
 * {@code required} requires every field that is not {@code x-optional}.
 */
final class OpenApi {
    private OpenApi() {}

    static ObjectNode document() {
        SortedMap<String, String> topics = new TreeMap<>();
        try {
            for (Resource file : new PathMatchingResourcePatternResolver(OpenApi.class.getClassLoader())
                    .getResources("classpath:openapi/*.yaml")) {
                topics.put(requireNonNull(file.getFilename()).replace(".yaml", ""), file.getContentAsString(UTF_8));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return merged(topics);
    }

    static ObjectNode merged(SortedMap<String, String> topics) {
        YAMLMapper yaml = YAMLMapper.builder()
                .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                .build();
        ObjectNode document = yaml.createObjectNode();
        topics.forEach((topic, text) -> {
            JsonNode part = yaml.readTree(text);
            part.path("paths").forEach(path -> path.forEach(member -> completeOperation(member, topic)));
            requireFields(part);
            for (Map.Entry<String, JsonNode> section : part.properties()) {
                // Paths are named one level down, and components two.
                int depth = section.getKey().equals("components")
                        ? 2
                        : section.getKey().equals("paths") ? 1 : 0;
                add(document, section, depth, topic);
            }
        });
        return document;
    }

    private static void add(ObjectNode to, Map.Entry<String, JsonNode> entry, int depth, String topic) {
        if (depth > 0) {
            ObjectNode below = to.withObjectProperty(entry.getKey());
            entry.getValue().properties().forEach(inner -> add(below, inner, depth - 1, topic));
        } else if (to.putIfAbsent(entry.getKey(), entry.getValue()) != null) {
            throw new IllegalStateException("openapi/" + topic + ".yaml defines " + entry.getKey() + " a second time");
        }
    }

    private static void completeOperation(JsonNode member, String topic) {
        if (member instanceof ObjectNode operation && operation.has("responses")) {
            operation.putArray("tags").add(topic);
            operation
                    .withObjectProperty("responses")
                    .putObject("default")
                    .put("$ref", "#/components/responses/Problem");
        }
    }

    private static void requireFields(JsonNode node) {
        node.forEach(OpenApi::requireFields);
        if (node instanceof ObjectNode schema
                && schema.has("type")
                && schema.has("properties")
                && !schema.has("required")) {
            ArrayNode required = schema.putArray("required");
            for (Map.Entry<String, JsonNode> field : schema.path("properties").properties()) {
                if (((ObjectNode) field.getValue()).remove("x-optional") == null) {
                    required.add(field.getKey());
                }
            }
        }
    }
}

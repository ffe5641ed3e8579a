package dev.podbroker.selkies.routing;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;

/** Reads values that no schema has checked. */
final class Values {
    private Values() {}

    static List<JsonNode> items(JsonNode list) {
        return list.isArray() ? list.valueStream().toList() : List.of();
    }

    static List<String> texts(JsonNode list) {
        return items(list).stream().map(item -> item.asString("")).toList();
    }

    static Map<String, String> textsByName(JsonNode object) {
        Map<String, String> texts = new TreeMap<>();
        object.properties()
                .forEach(field -> texts.put(field.getKey(), field.getValue().asString("")));
        return texts;
    }

    /** The text, if it can stand at the start of a request's target. */
    static String path(String text, String field) {
        if (!text.startsWith("/") || text.chars().anyMatch(c -> c <= ' ' || c >= 0x7F)) {
            throw new UnservedException(field + " must be a path that begins with /, in ASCII and with no space");
        }
        return text;
    }
}

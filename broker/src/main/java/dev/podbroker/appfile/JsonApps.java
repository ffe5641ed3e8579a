package dev.podbroker.appfile;

import dev.podbroker.store.Json;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads an app as the API server gives it, by the same rules as one in a file. */
public final class JsonApps {
    private JsonApps() {}

    /** Its findings have the app's name in place of a file's, and no line. */
    public static AppDocument read(JsonNode resource) {
        ObjectNode app = Json.object();
        for (String field : List.of("apiVersion", "kind", "spec")) {
            app.set(field, resource.get(field));
        }
        // The rest of the metadata has passed the API server, which may know more of it than we do.
        String name = resource.at("/metadata/name").asString("");
        app.putObject("metadata").put("name", name);
        return AppReader.read(Path.of(name.replaceAll("[^-.\\w]", "_")), fieldsOf(app), Map.of());
    }

    private static Value.Fields fieldsOf(JsonNode object) {
        Map<String, Value> fields = new LinkedHashMap<>();
        object.forEachEntry((name, value) -> fields.put(name, valueOf(value)));
        return new Value.Fields(0, fields, List.of());
    }

    private static Value valueOf(JsonNode node) {
        return switch (node.getNodeType()) {
            case OBJECT -> fieldsOf(node);
            case ARRAY ->
                new Value.Items(0, node.valueStream().map(JsonApps::valueOf).toList());
            case STRING -> new Value.Scalar(0, node.asString(), ScalarType.STRING);
            case NUMBER -> new Value.Scalar(0, node.decimalValue().toPlainString(), ScalarType.NUMBER);
            case BOOLEAN -> new Value.Scalar(0, node.asString(), ScalarType.BOOLEAN);
            default -> new Value.Scalar(0, "null", ScalarType.NULL);
        };
    }
}

package dev.podbroker.docs;

import static dev.podbroker.docs.GeneratedPage.code;
import static dev.podbroker.docs.GeneratedPage.prose;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.cli.AppSchema;
import dev.podbroker.install.Definitions;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinition;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class ResourceReferenceTest {

    @Test
    void everyFieldOfEveryResourceIsDescribed() throws IOException {
        GeneratedPage page = new GeneratedPage("resources.md", "the types in pod-broker-crds");
        page.paragraph("""
                # Resource fields

                Every field of the broker's resources, as `kubectl explain` has them. `[]` stands for each item of a list, and
                `*` for each value of a map. The broker writes `status`. [Writing an app](writing-an-app.md) explains apps by task.
                """);
        List<String> undescribed = new ArrayList<>();
        for (CustomResourceDefinition definition : Definitions.current()) {
            var spec = definition.getSpec();
            page.paragraph("## " + spec.getNames().getKind());
            page.paragraph(code("apiVersion: " + spec.getGroup() + "/"
                            + spec.getVersions().get(0).getName()) + ". To list them: "
                    + code("kubectl get " + spec.getNames().getPlural()) + ".");
            Map<String, JsonNode> fields = new TreeMap<>();
            collect("", AppSchema.of(definition), fields);
            page.table("Field", "Type", "Meaning");
            fields.forEach((path, field) -> {
                String meaning = field.path("description").asString("");
                if (path.contains(".")) {
                    page.row(code(path), typeOf(field), prose(meaning));
                    if (meaning.isBlank()) {
                        undescribed.add(spec.getNames().getKind() + " " + path);
                    }
                }
            });
        }

        page.requireCurrent();
        assertThat(undescribed)
                .as("Give each a @JsonPropertyDescription in pod-broker-crds, then run infra/generate --crds")
                .isEmpty();
    }

    private static void collect(String path, JsonNode schema, Map<String, JsonNode> fields) {
        schema.path("properties").forEachEntry((name, field) -> {
            String below = path.isEmpty() ? name : path + "." + name;
            fields.put(below, field);
            collect(below, field, fields);
        });
        if (schema.has("items")) {
            collect(path + "[]", schema.get("items"), fields);
        }
        if (schema.path("additionalProperties").isObject()) {
            collect(path + ".*", schema.get("additionalProperties"), fields);
        }
    }

    private static String typeOf(JsonNode field) {
        if (field.has("enum")) {
            return field.get("enum")
                    .valueStream()
                    .map(value -> code(value.asString()))
                    .collect(Collectors.joining(", "));
        }
        if (field.has("items")) {
            return "list of " + typeOf(field.get("items"));
        }
        if (field.path("additionalProperties").isObject()) {
            return "map of " + typeOf(field.get("additionalProperties"));
        }
        JsonNode type = field.path("type");
        return type.isArray()
                ? type.valueStream().map(JsonNode::asString).collect(Collectors.joining(" or "))
                : type.asString("any");
    }
}

package dev.podbroker.cli;

import dev.podbroker.install.Definitions;
import dev.podbroker.store.Json;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinition;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The JSON Schema of app files, for editors. It is made from the CRD, and knows shapes but not {@code validate}'s rules. */
public final class AppSchema {
    static final String FILE_NAME = "app.schema.json";

    private static final String KIND = "BrokerAppConfig";

    /** Editors know draft 7 best. A file may hold other kinds of object too, which are left alone. */
    private static final String FRAME = """
            {"$schema": "http://json-schema.org/draft-07/schema#",
             "$comment": "Written by `podbroker schema`. Do not edit.",
             "title": "A Pod Broker app",
             "type": "object",
             "required": ["apiVersion", "kind"],
             "if": {"properties": {"kind": {"const": "BrokerAppConfig"}}},
             "then": {
               "required": ["metadata", "spec"],
               "additionalProperties": false,
               "properties": {
                 "apiVersion": {"const": "gcp.solutions/v1"},
                 "kind": {"const": "BrokerAppConfig"},
                 "metadata": {
                   "type": "object",
                   "required": ["name"],
                   "properties": {
                     "name": {"description": "The app's name, which is part of its address.", "type": "string",
                              "maxLength": 40, "pattern": "^[a-z0-9]([-a-z0-9]*[a-z0-9])?$"},
                     "namespace": {"description": "The broker's namespace.", "type": "string"},
                     "labels": {"type": "object", "additionalProperties": {"type": "string"}},
                     "annotations": {"type": "object", "additionalProperties": {"type": "string"}}}},
                 "status": {"description": "Written by the broker.", "type": "object"}}}}
            """;

    private AppSchema() {}

    static String text() {
        CustomResourceDefinition app = Definitions.current().stream()
                .filter(definition -> definition.getSpec().getNames().getKind().equals(KIND))
                .findFirst()
                .orElseThrow();
        ObjectNode schema = Json.parse(FRAME, ObjectNode.class);
        schema.withObject("/then/properties")
                .set("spec", of(app).required("properties").required("spec"));
        return schema.toPrettyString() + "\n";
    }

    /** A resource's schema in plain JSON Schema, where a field that Kubernetes would prune is an error. */
    public static JsonNode of(CustomResourceDefinition definition) {
        JsonNode schema =
                Json.tree(definition.getSpec().getVersions().get(0).getSchema().getOpenAPIV3Schema());
        translate(schema);
        return schema;
    }

    private static void translate(JsonNode node) {
        if (!(node instanceof ObjectNode schema)) {
            return;
        }
        schema.path("properties").forEach(AppSchema::translate);
        translate(schema.path("items"));
        translate(schema.path("additionalProperties"));
        if (schema.has("properties") && !schema.has("x-kubernetes-preserve-unknown-fields")) {
            schema.put("additionalProperties", false);
        }
        if (schema.has("x-kubernetes-int-or-string")) {
            schema.remove("anyOf");
            schema.putArray("type").add("string").add("integer");
        }
        if (schema.path("type").asString("").matches("integer|number")) {
            schema.remove("format");
        }
        schema.remove(List.copyOf(schema.propertyNames()).stream()
                .filter(keyword -> keyword.startsWith("x-kubernetes-"))
                .toList());
    }
}

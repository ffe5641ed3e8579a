package dev.podbroker.testing;

import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** Holds values against JSON Schemas, by a validator that is not ours. */
public final class Schemas {
    private static final SchemaRegistry REGISTRY =
            SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12);

    private Schemas() {}

    /** What keeps a schema from being one. The validator carries the meta-schema, and fetches nothing. */
    public static List<String> faultsAsDraft7(JsonNode schema) {
        return REGISTRY
                .getSchema(SchemaLocation.of(SpecificationVersion.DRAFT_7.getDialectId()))
                .validate(schema)
                .stream()
                .map(Object::toString)
                .toList();
    }

    /** Each as {@code /path: cause}. */
    public static List<String> faults(JsonNode schema, JsonNode value) {
        return REGISTRY.getSchema(schema).validate(value).stream()
                .map(fault -> fault.getInstanceLocation() + ": " + fault.getMessage())
                .toList();
    }
}

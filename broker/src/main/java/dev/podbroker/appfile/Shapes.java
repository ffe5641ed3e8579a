package dev.podbroker.appfile;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.podbroker.crds.BrokerAppConfig;
import dev.podbroker.store.Json;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.FieldsV1;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.Quantity;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.Field;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import tools.jackson.databind.JsonNode;

/** The shapes of the documents that are read, taken from the generated CRD and from fabric8's model. */
final class Shapes {
    static final String APP_KIND = HasMetadata.getKind(BrokerAppConfig.class);

    private static final String CRD =
            "/META-INF/fabric8/" + HasMetadata.getFullResourceName(BrokerAppConfig.class) + "-v1.yml";
    private static final Map<Type, Shape> LEAVES = Map.of(
            String.class, Shape.Text.ANY,
            Integer.class, Shape.Numeric.INT32,
            Long.class, Shape.Numeric.INT64,
            Double.class, Shape.Numeric.REAL,
            Boolean.class, Shape.Simple.BOOLEAN,
            IntOrString.class, Shape.Simple.INT_OR_STRING,
            Quantity.class, Shape.Simple.QUANTITY,
            FieldsV1.class, Shape.Simple.IGNORED);

    static final Shape.Struct APP = app();
    static final Shape.Struct CONFIG_MAP =
            resource("v1", "ConfigMap", structOf(ConfigMap.class), Set.of("apiVersion", "kind", "metadata"));

    /** Made only for an app that has one, since it takes a hundred classes of the model. */
    private static final class PodTemplate {
        static final Shape.Struct SHAPE = structOf(PodTemplateSpec.class);
    }

    private Shapes() {}

    private static Shape.Struct app() {
        // The CRD leaves the pod template open, and a pod would silently lose a misspelt field.
        Shape spec = structOf(specSchema()).with("podTemplate", new Shape.Patch(() -> PodTemplate.SHAPE));
        Shape.Struct body = new Shape.Struct(Map.of("spec", spec, "status", Shape.Simple.IGNORED), Set.of());
        return resource(
                HasMetadata.getApiVersion(BrokerAppConfig.class),
                APP_KIND,
                body,
                Set.of("apiVersion", "kind", "metadata", "spec"));
    }

    private static Shape.Struct resource(String apiVersion, String kind, Shape.Struct body, Set<String> required) {
        return new Shape.Struct(body.fields(), required)
                .with("apiVersion", new Shape.Text(Integer.MAX_VALUE, List.of(apiVersion)))
                .with("kind", new Shape.Text(Integer.MAX_VALUE, List.of(kind)))
                .with("metadata", new Shape.Struct(structOf(ObjectMeta.class).fields(), Set.of("name")));
    }

    private static JsonNode specSchema() {
        try (InputStream in = requireNonNull(BrokerAppConfig.class.getResourceAsStream(CRD), CRD)) {
            return Json.tree(new Load(LoadSettings.builder().build()).loadFromInputStream(in))
                    .requiredAt("/spec/versions/0/schema/openAPIV3Schema/properties/spec");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Shape of(JsonNode schema) {
        if (schema.has("x-kubernetes-int-or-string")) {
            return Shape.Simple.INT_OR_STRING;
        }
        return switch (schema.path("type").asString("")) {
            case "object" ->
                schema.has("additionalProperties")
                        ? new Shape.MapOf(of(schema.path("additionalProperties")))
                        : structOf(schema);
            case "array" ->
                new Shape.ListOf(
                        of(schema.path("items")), schema.path("maxItems").asInt(Integer.MAX_VALUE));
            case "string" ->
                new Shape.Text(schema.path("maxLength").asInt(Integer.MAX_VALUE), texts(schema.path("enum")));
            case "integer" ->
                bounded(
                        schema,
                        schema.path("format").asString("").equals("int32") ? Shape.Numeric.INT32 : Shape.Numeric.INT64);
            case "number" -> bounded(schema, Shape.Numeric.REAL);
            case "boolean" -> Shape.Simple.BOOLEAN;
            default -> Shape.Simple.IGNORED;
        };
    }

    private static Shape.Struct structOf(JsonNode schema) {
        Map<String, Shape> fields = new TreeMap<>();
        schema.path("properties").forEachEntry((name, field) -> fields.put(name, of(field)));
        return new Shape.Struct(fields, Set.copyOf(texts(schema.path("required"))));
    }

    private static Shape bounded(JsonNode schema, Shape.Numeric widest) {
        return new Shape.Numeric(
                widest.whole(),
                schema.path("minimum").decimalValue(widest.min()),
                schema.path("maximum").decimalValue(widest.max()));
    }

    private static List<String> texts(JsonNode list) {
        return list.valueStream().map(JsonNode::asString).toList();
    }

    private static Shape of(Type type) {
        if (type instanceof ParameterizedType generic) {
            Type[] arguments = generic.getActualTypeArguments();
            return generic.getRawType().equals(List.class)
                    ? new Shape.ListOf(of(arguments[0]), Integer.MAX_VALUE)
                    : new Shape.MapOf(of(arguments[1]));
        }
        Shape leaf = LEAVES.get(type);
        return leaf == null ? structOf((Class<?>) type) : leaf;
    }

    private static Shape.Struct structOf(Class<?> model) {
        Map<String, Shape> fields = new TreeMap<>();
        for (Field field : model.getDeclaredFields()) {
            JsonProperty property = field.getAnnotation(JsonProperty.class);
            if (property != null) {
                fields.put(property.value(), of(field.getGenericType()));
            }
        }
        return new Shape.Struct(fields, Set.of());
    }
}

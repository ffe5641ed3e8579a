package dev.podbroker.docs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.certs.ProfileReader;
import dev.podbroker.cli.AppSchema;
import dev.podbroker.cli.ValidateCommand;
import dev.podbroker.install.Definitions;
import dev.podbroker.selkies.template.Template;
import dev.podbroker.settings.BrokerSettings;
import dev.podbroker.store.Json;
import dev.podbroker.testing.Schemas;
import dev.podbroker.testing.SharedData;
import dev.podbroker.testing.ToolRun;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.KubernetesResource;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinition;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.handler.NoUnboundElementsBindHandler;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.core.io.FileSystemResource;
import org.springframework.util.ReflectionUtils;
import picocli.CommandLine;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

/** Tells by its keys what a YAML example is of, and hands it to whatever would read it. A fault is thrown. */
record ExampleRules(Path scratch) {
    private static final YAMLMapper YAML = YAMLMapper.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .build();
    private static final KubernetesSerialization KUBERNETES = new KubernetesSerialization();
    private static final String APP = "BrokerAppConfig";
    private static final Map<String, JsonNode> OWN_KINDS = Definitions.current().stream()
            .collect(Collectors.toMap(crd -> crd.getSpec().getNames().getKind(), AppSchema::of));

    /** What a fragment of an app is laid over. */
    private static final String SMALLEST_APP = """
            apiVersion: gcp.solutions/v1
            kind: BrokerAppConfig
            metadata: {name: example}
            spec: {defaultRepo: example.com/app, container: {port: 8080}}
            """;

    void check(String example) throws IOException {
        if (example.contains("{{")) {
            var unused = Template.parse("example", example);
            return;
        }
        List<JsonNode> documents =
                YAML.readerFor(JsonNode.class).<JsonNode>readValues(example).readAll();
        assertThat(documents).as("the example's documents").isNotEmpty();
        for (JsonNode document : documents) {
            check(document);
        }
    }

    private void check(JsonNode document) throws IOException {
        Set<String> keys = Set.copyOf(document.propertyNames());
        if (keys.contains("kind")) {
            resource(document);
        } else if (keys.equals(Set.of("broker"))) {
            settings(document.get("broker"));
        } else if (keys.equals(Set.of("tlsSecurityProfile")) || keys.equals(Set.of("servingInfo"))) {
            assertThat(ProfileReader.ofEntries(Map.of("example", document.toString())))
                    .isPresent();
        } else if (document.at("/spec/config/env").isArray()) {
            variablesOfASubscription(document.at("/spec/config/env"));
        } else if (keys.equals(Set.of("spec"))) {
            partOfAnApp(document.get("spec"));
        } else if (allAmong(keys, OWN_KINDS.get(APP).at("/properties/spec/properties"))) {
            partOfAnApp(document);
        } else if (allAmong(keys, YAML.readTree(ChartReferenceTest.CHART.resolve("values.yaml")))) {
            ToolRun.template("--kube-version=1.34.0", "--namespace=pod-broker-system", "--values=" + saved(document))
                    .orFail();
            if (document.has("settings")) {
                settings(document.get("settings"));
            }
        } else {
            throw new AssertionError("No rule covers an example with the keys " + keys + ". It is not a resource, part"
                    + " of an app's spec, broker settings or chart values. Mend a key, or add a rule to ExampleRules");
        }
    }

    private static boolean allAmong(Set<String> keys, JsonNode object) {
        return !keys.isEmpty() && object.propertyNames().containsAll(keys);
    }

    /** The broker passes over a misspelt variable, so the names are compared. */
    private static void variablesOfASubscription(JsonNode variables) {
        List<String> known = SettingsReferenceTest.declared().keySet().stream()
                .map(name -> name.replace("-", "").replace('.', '_').toUpperCase(Locale.ROOT))
                .toList();
        for (JsonNode variable : variables) {
            hasOnlyKnownFields(KUBERNETES.unmarshal(variable.toString(), EnvVar.class));
            assertThat(variable.path("name").asString()).isIn(known);
        }
    }

    private void partOfAnApp(JsonNode spec) throws IOException {
        JsonNode app = YAML.readTree(SMALLEST_APP);
        resource(YAML.readerForUpdating(app)
                .readValue(Json.object().set("spec", spec).toString()));
    }

    private void resource(JsonNode resource) throws IOException {
        String kind = resource.path("kind").asString();
        String apiVersion = resource.path("apiVersion").asString("");
        assertThat(resource.at("/metadata/name").isString()).as("it has a name").isTrue();
        if (OWN_KINDS.containsKey(kind)) {
            assertThat(apiVersion).isEqualTo("gcp.solutions/v1");
            conforms(resource, OWN_KINDS.get(kind));
        } else if (apiVersion.startsWith("gateway.networking.k8s.io/")) {
            Path crd = SharedData.of(
                    "crds/gateway-api/gateway.networking.k8s.io_" + kind.toLowerCase(Locale.ROOT) + "s.yaml");
            conforms(
                    resource,
                    AppSchema.of(KUBERNETES.unmarshal(Files.readString(crd), CustomResourceDefinition.class)));
        } else {
            Object typed = KUBERNETES.unmarshal(resource.toString());
            assertThat(typed)
                    .as("No rule covers the kind %s of %s. Mend it, or add a rule to ExampleRules", kind, apiVersion)
                    .isNotInstanceOf(GenericKubernetesResource.class);
            hasOnlyKnownFields(typed);
        }
        if (kind.equals(APP)) {
            StringWriter findings = new StringWriter();
            int exit = new CommandLine(new ValidateCommand())
                    .setOut(new PrintWriter(new StringWriter()))
                    .setErr(new PrintWriter(findings))
                    .execute(saved(resource).toString());
            assertThat(findings.toString()).isEmpty();
            assertThat(exit).isZero();
        }
    }

    /** The API server, and not the CRD, knows the fields that all resources have. */
    private static void conforms(JsonNode resource, JsonNode schema) {
        ObjectNode own = (ObjectNode) resource.deepCopy();
        assertThat(Schemas.faults(schema, own.without(List.of("apiVersion", "kind", "metadata"))))
                .isEmpty();
    }

    /** The client's model sets aside the fields that it does not know. */
    private static void hasOnlyKnownFields(Object value) {
        if (value instanceof Collection<?> items) {
            items.forEach(ExampleRules::hasOnlyKnownFields);
        } else if (value instanceof KubernetesResource) {
            ReflectionUtils.doWithLocalFields(value.getClass(), field -> {
                ReflectionUtils.makeAccessible(field);
                if (field.getName().equals("additionalProperties")) {
                    assertThat((Map<?, ?>) field.get(value))
                            .as("unknown fields")
                            .isEmpty();
                }
                hasOnlyKnownFields(field.get(value));
            });
        }
    }

    private void settings(JsonNode settings) throws IOException {
        ObjectNode broker = Json.object().put("auth", "token").setAll((ObjectNode) settings);
        var sources = new YamlPropertySourceLoader()
                .load("example", new FileSystemResource(saved(Json.object().set("broker", broker))));
        var unused = new Binder(ConfigurationPropertySources.from(sources))
                .bindOrCreate(
                        "broker",
                        Bindable.of(BrokerSettings.class),
                        new NoUnboundElementsBindHandler(BindHandler.DEFAULT));
    }

    private Path saved(JsonNode document) throws IOException {
        return Files.writeString(Files.createTempFile(scratch, "example", ".yaml"), document.toPrettyString());
    }
}

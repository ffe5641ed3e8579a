package dev.podbroker.docs;

import static dev.podbroker.docs.GeneratedPage.code;
import static dev.podbroker.docs.GeneratedPage.prose;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.store.Json;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import tools.jackson.databind.JsonNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

/** Holds the chart's values, their schema, the templates and the reference page together. */
class ChartReferenceTest {
    static final Path CHART = Page.ROOT.resolve("infra/helm/pod-broker");

    /** Helm's own, and one that is valid only with the type Custom, whose comment describes it. */
    private static final String WITHOUT_DEFAULT = "global|tls\\.profile\\.custom.*";

    /** Groups that a template passes on whole, without naming their values. */
    private static final String PASSED_WHOLE = "(exposure\\.gateway\\.issuer|brand)\\..*";

    private final List<String> lines;
    private final JsonNode defaults;
    private final JsonNode schema;

    /** By path, in the order of the file. Groups of values are in it too. */
    private final Map<String, String> comments = new LinkedHashMap<>();

    private final Map<String, JsonNode> allowed = new HashMap<>();

    ChartReferenceTest() throws IOException {
        String text = Files.readString(CHART.resolve("values.yaml"));
        lines = text.lines().toList();
        defaults = new YAMLMapper().readTree(text);
        schema = Json.parse(Files.readString(CHART.resolve("values.schema.json")), JsonNode.class);
        readSchema("", schema);
        readValues("", new Yaml().compose(new StringReader(text)));
    }

    @Test
    void theSchemaAndTheDefaultsHaveTheSameValues() {
        assertThat(comments.keySet().stream()
                        .filter(path -> !allowed.containsKey(path))
                        .toList())
                .as("Add these to values.schema.json, or remove them from values.yaml")
                .isEmpty();
        assertThat(allowed.keySet().stream()
                        .filter(path -> !comments.containsKey(path) && !path.matches(WITHOUT_DEFAULT))
                        .toList())
                .as("Add these to values.yaml, or remove them from values.schema.json")
                .isEmpty();
    }

    @Test
    void theTemplatesNameEveryValueAndNoOther() throws IOException {
        StringBuilder templates = new StringBuilder();
        try (Stream<Path> files = Files.list(CHART.resolve("templates"))) {
            for (Path file : files.toList()) {
                templates.append(Files.readString(file));
            }
        }

        assertThat(Pattern.compile("\\.Values\\.([\\w.]*\\w)")
                        .matcher(templates)
                        .results()
                        .map(use -> use.group(1))
                        .filter(path -> !allowed.containsKey(path) && isGroup(path.replaceFirst("\\.?\\w+$", "")))
                        .toList())
                .as("The templates read these. Add them to values.yaml and values.schema.json")
                .isEmpty();
        // By the last word only, since templates reach values through variables.
        assertThat(comments.keySet().stream()
                        .filter(path -> !path.matches(PASSED_WHOLE))
                        .filter(path -> !Pattern.compile("[.\"]" + path.replaceFirst(".*\\.", "") + "\\b")
                                .matcher(templates)
                                .find())
                        .toList())
                .as("No template reads these. Use them, remove them, or add their group to PASSED_WHOLE")
                .isEmpty();
    }

    @Test
    void everyValueIsDescribed() throws IOException {
        GeneratedPage page = new GeneratedPage("chart-values.md", "the chart's values.yaml");
        page.paragraph("""
                # Chart values

                Every value of the Helm chart. [Installing](install.md) explains them by task, and `settings` takes any
                [property](settings.md) that has no value here.
                """);
        List<String> values =
                comments.keySet().stream().filter(path -> !isGroup(path)).toList();
        rows(page, values.stream().filter(path -> !path.contains(".")));
        comments.keySet().stream()
                .filter(path -> !path.contains(".") && isGroup(path))
                .forEach(group -> {
                    page.paragraph("## " + group);
                    if (!comments.get(group).isEmpty()) {
                        page.paragraph(prose(comments.get(group)));
                    }
                    rows(page, comments.keySet().stream().filter(path -> path.startsWith(group + ".")));
                });

        page.requireCurrent();
        assertThat(values.stream().filter(path -> comments.get(path).isEmpty()).toList())
                .as("Put a comment on the line above each of these in values.yaml")
                .isEmpty();
    }

    private void rows(GeneratedPage page, Stream<String> paths) {
        page.table("Value", "Default", "Meaning");
        paths.filter(path -> !isGroup(path) || !comments.get(path).isEmpty())
                .forEach(path -> page.row(
                        code(path),
                        isGroup(path) ? "" : code(defaults.at("/" + path.replace('.', '/'))),
                        prose(comments.get(path))));
    }

    private boolean isGroup(String path) {
        return path.isEmpty() || (allowed.containsKey(path) && allowed.get(path).has("properties"));
    }

    /** A shared definition, such as that of resources, counts as one value. */
    private void readSchema(String prefix, JsonNode group) {
        group.path("properties").forEachEntry((name, value) -> {
            allowed.put(prefix + name, value);
            readSchema(prefix + name + ".", value);
        });
    }

    private void readValues(String prefix, Node group) {
        for (NodeTuple entry : ((MappingNode) group).getValue()) {
            String path = prefix + ((ScalarNode) entry.getKeyNode()).getValue();
            comments.put(path, commentAbove(entry.getKeyNode().getStartMark().getLine()));
            if (isGroup(path)) {
                readValues(path + ".", entry.getValueNode());
            }
        }
    }

    private String commentAbove(int line) {
        int first = line;
        while (first > 0 && lines.get(first - 1).strip().startsWith("#")) {
            first--;
        }
        return lines.subList(first, line).stream()
                .map(comment -> comment.strip().substring(1).strip())
                .collect(Collectors.joining(" "));
    }
}

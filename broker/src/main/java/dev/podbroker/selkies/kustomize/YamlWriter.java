package dev.podbroker.selkies.kustomize;

import com.google.re2j.Pattern;
import java.io.StringWriter;
import java.math.BigDecimal;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.DumperOptions.FlowStyle;
import org.yaml.snakeyaml.DumperOptions.ScalarStyle;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import tools.jackson.databind.JsonNode;

/** Writes JSON trees as YAML that means the same to readers of version 1.1 and 1.2. Empty maps, lists and nulls stay. */
public final class YamlWriter {
    private static final Pattern WORDS = Pattern.compile("[A-Za-z/][-A-Za-z0-9_./:@]*");
    private static final Pattern KEYWORD = Pattern.compile("(?i)y|n|yes|no|on|off|true|false|null");
    private static final Pattern LINES = Pattern.compile("[ -~]*(\\n[ -~]*)+");

    private YamlWriter() {}

    /** One document, with its opening {@code ---}. */
    public static String document(JsonNode tree) {
        DumperOptions options = new DumperOptions();
        options.setExplicitStart(true);
        options.setSplitLines(false);
        StringWriter text = new StringWriter();
        new Yaml(options).serialize(node(tree), text);
        return text.toString();
    }

    private static Node node(JsonNode tree) {
        return switch (tree.getNodeType()) {
            case OBJECT ->
                new MappingNode(
                        Tag.MAP,
                        tree.propertyStream()
                                .map(entry -> new NodeTuple(string(entry.getKey()), node(entry.getValue())))
                                .toList(),
                        FlowStyle.BLOCK);
            case ARRAY ->
                new SequenceNode(
                        Tag.SEQ, tree.valueStream().map(YamlWriter::node).toList(), FlowStyle.BLOCK);
            case NUMBER ->
                tree.isIntegralNumber() ? plain(Tag.INT, tree.asString()) : plain(Tag.FLOAT, decimal(tree.asDouble()));
            case BOOLEAN -> plain(Tag.BOOL, tree.asString());
            case STRING -> string(tree.asString());
            default -> plain(Tag.NULL, "null");
        };
    }

    private static String decimal(double value) {
        BigDecimal exact = BigDecimal.valueOf(value);
        return exact.setScale(Math.max(1, exact.scale())).toPlainString();
    }

    private static Node string(String text) {
        if (WORDS.matches(text) && !KEYWORD.matches(text)) {
            return plain(Tag.STR, text);
        }
        return new ScalarNode(
                Tag.STR, text, null, null, LINES.matches(text) ? ScalarStyle.LITERAL : ScalarStyle.DOUBLE_QUOTED);
    }

    private static Node plain(Tag tag, String text) {
        return new ScalarNode(tag, text, null, null, ScalarStyle.PLAIN);
    }
}

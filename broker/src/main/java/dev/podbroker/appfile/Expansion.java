package dev.podbroker.appfile;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;

/** Writes out the aliases and merges of one file, within limits that no real app comes near. */
final class Expansion {
    static final Tag UNQUOTED = new Tag("tag:podbroker.dev,2025:unquoted");

    private static final int MAX_DEPTH = 64;
    private static final int MAX_VALUES = 200_000;
    private static final int MAX_CHARACTERS = 8_000_000;
    private static final String MERGE_KEY = "<<";
    private static final Map<Tag, ScalarType> TYPES = Map.of(
            Tag.STR, ScalarType.STRING,
            Tag.INT, ScalarType.NUMBER,
            Tag.FLOAT, ScalarType.NUMBER,
            Tag.BOOL, ScalarType.BOOLEAN,
            Tag.NULL, ScalarType.NULL);

    private int values;
    private int characters;

    Value expand(Node document) {
        return expand(document, lineOf(document), 0);
    }

    static void checkDepth(int depth, int line) {
        if (depth > MAX_DEPTH) {
            throw new UnreadableException(line, "is nested more than " + MAX_DEPTH + " levels deep");
        }
    }

    private Value expand(Node node, int line, int depth) {
        if (node.isRecursive()) {
            throw new UnreadableException(line, "has an alias inside its own anchor");
        }
        checkDepth(depth, line);
        count(node, line);
        if (node instanceof MappingNode mapping) {
            return fields(mapping, line, depth);
        }
        if (node instanceof SequenceNode sequence) {
            List<Value> items = new ArrayList<>();
            sequence.getValue().forEach(item -> items.add(expand(item, lineOf(item), depth + 1)));
            return new Value.Items(line, items);
        }
        String text = ((ScalarNode) node).getValue();
        ScalarType type = node.getTag().equals(UNQUOTED) ? ScalarType.of(text) : TYPES.get(node.getTag());
        return type == null
                ? new Value.Unusable(line, "the YAML tag " + node.getTag() + "; quote text that starts with !")
                : new Value.Scalar(line, text, type);
    }

    private Value fields(MappingNode mapping, int line, int depth) {
        Map<String, Value> fields = new LinkedHashMap<>();
        List<Value.Repeat> repeats = new ArrayList<>();
        List<Value> merged = new ArrayList<>();
        for (NodeTuple pair : mapping.getValue()) {
            int keyLine = lineOf(pair.getKeyNode());
            if (!(pair.getKeyNode() instanceof ScalarNode key)) {
                return new Value.Unusable(
                        keyLine, "a mapping with a key that is no text; quote text that starts with {{");
            }
            count(key, keyLine);
            Value value = expand(pair.getValueNode(), keyLine, depth + 1);
            if (key.isPlain() && key.getValue().equals(MERGE_KEY)) {
                merged.addAll(value instanceof Value.Items list ? list.items() : List.of(value));
            } else {
                Value first = fields.putIfAbsent(key.getValue(), value);
                if (first != null) {
                    repeats.add(new Value.Repeat(key.getValue(), keyLine, first.line()));
                }
            }
        }
        for (Value source : merged) {
            if (!(source instanceof Value.Fields defaults)) {
                throw new UnreadableException(source.line(), "<< merges mappings only, not " + source.describe());
            }
            defaults.fields().forEach(fields::putIfAbsent);
            repeats.addAll(defaults.repeats());
        }
        return new Value.Fields(line, fields, repeats);
    }

    private void count(Node node, int line) {
        values++;
        characters += node instanceof ScalarNode scalar ? scalar.getValue().length() : 0;
        if (values > MAX_VALUES || characters > MAX_CHARACTERS) {
            throw new UnreadableException(
                    line,
                    "holds more than " + MAX_VALUES + " keys and values or " + MAX_CHARACTERS
                            + " characters, with its aliases written out");
        }
    }

    private static int lineOf(Node node) {
        return YamlDocuments.lineOf(node.getStartMark());
    }
}

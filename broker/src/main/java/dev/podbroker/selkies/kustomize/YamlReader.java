package dev.podbroker.selkies.kustomize;

import dev.podbroker.store.Json;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.events.AliasEvent;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.events.NodeEvent;
import org.yaml.snakeyaml.events.ScalarEvent;
import org.yaml.snakeyaml.parser.Parser;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.ReaderException;
import org.yaml.snakeyaml.reader.StreamReader;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Reads YAML 1.1 into JSON trees. It takes SnakeYAML's events, so that no tag can make it construct anything. */
final class YamlReader {
    private static final int MOST_ALIASES = 1000;

    /**
     * One document that is not empty.
     *
     * @param items where each item stands, if the document is a list
     */
    record Document(JsonNode value, Position position, List<Position> items) {}

    private final Source source;
    private final Budget budget;
    private final Parser parser;
    private final Map<String, JsonNode> anchors = new HashMap<>();
    private final List<Position> items = new ArrayList<>();

    /** The start and end of each of the source's atoms, in code points as the parser counts. */
    private final NavigableMap<Integer, Integer> atoms = new TreeMap<>();

    private int aliases;

    private YamlReader(Source source, String text, Budget budget) {
        this.source = source;
        this.budget = budget;
        this.parser = new ParserImpl(new StreamReader(text), new LoaderOptions());
        source.atoms().forEach(atom -> locate(atom, text));
    }

    /** Reads the file as if it ended in a newline. */
    static List<Document> readLines(Source source, Budget budget) {
        return read(source, source.text().endsWith("\n") ? source.text() : source.text() + "\n", budget);
    }

    static List<Document> read(Source source, Budget budget) {
        return read(source, source.text(), budget);
    }

    private static List<Document> read(Source source, String text, Budget budget) {
        try {
            return new YamlReader(source, GoDialect.mend(text, source.whole(), budget), budget).documents();
        } catch (MarkedYAMLException e) {
            // Without SnakeYAML's excerpt, which may hold a password.
            Mark mark = e.getProblemMark();
            Mark context = e.getContextMark();
            String begun = context == null || context.getLine() == mark.getLine()
                    ? ""
                    : " (" + e.getContext() + " from line "
                            + source.at(context.getLine() + 1).line() + ")";
            throw source.at(mark.getLine() + 1).fault("is not YAML: " + e.getProblem() + begun);
        } catch (ReaderException e) {
            long line = text.codePoints()
                    .takeWhile(c -> c != e.getCodePoint())
                    .filter(c -> c == '\n')
                    .count();
            throw source.at((int) line + 1)
                    .fault("holds the character U+%04X, which YAML forbids".formatted(e.getCodePoint()));
        } catch (YAMLException | IllegalArgumentException e) {
            throw source.whole().fault("is not YAML: " + e.getMessage());
        }
    }

    private void locate(String atom, String text) {
        int counted = 0;
        int start = 0;
        for (int at = text.indexOf(atom); at >= 0; at = text.indexOf(atom, at + atom.length())) {
            start += text.codePointCount(counted, at);
            counted = at;
            atoms.merge(start, start + atom.codePointCount(0, atom.length()), Math::max);
        }
    }

    private List<Document> documents() {
        List<Document> documents = new ArrayList<>();
        while (!parser.checkEvent(Event.ID.StreamEnd)) {
            if (parser.getEvent().is(Event.ID.DocumentStart)) {
                anchors.clear();
                items.clear();
                Position start = position(parser.peekEvent());
                JsonNode value = value(0);
                if (!value.isNull()) {
                    documents.add(new Document(value, start, List.copyOf(items)));
                }
            }
        }
        return documents;
    }

    private JsonNode value(int depth) {
        NodeEvent event = (NodeEvent) parser.getEvent();
        Position where = position(event);
        budget.spendValue(where, depth);
        if (event instanceof AliasEvent) {
            return alias(event.getAnchor(), where, depth);
        }
        JsonNode value;
        if (event instanceof ScalarEvent scalar) {
            value = scalar(scalar, where);
        } else {
            value = event.is(Event.ID.SequenceStart) ? list(depth) : map(depth);
        }
        if (event.getAnchor() != null) {
            anchors.put(event.getAnchor(), value);
        }
        return value;
    }

    private JsonNode alias(String name, Position where, int depth) {
        JsonNode value = anchors.get(name);
        if (value == null) {
            throw where.fault("the alias *" + name + " names no anchor that is complete by then");
        }
        if (++aliases > MOST_ALIASES) {
            throw where.fault("the file has more than " + MOST_ALIASES + " aliases");
        }
        budget.spendCopy(where, value, depth);
        return value.deepCopy();
    }

    private JsonNode scalar(ScalarEvent event, Position where) {
        int end = event.getEndMark().getIndex();
        int lastInside = event.isSQuoted() ? end - 1 : end;
        if (atoms.subMap(event.getStartMark().getIndex(), end).values().stream().anyMatch(to -> to > lastInside)) {
            throw where.fault(
                    "a comma or apostrophe of the user's would end this value early; put it in double quotes");
        }
        return Scalars.resolve(event.getValue(), event.isPlain(), event.getTag(), where);
    }

    private ArrayNode list(int depth) {
        ArrayNode list = JsonNodeFactory.instance.arrayNode();
        while (!parser.checkEvent(Event.ID.SequenceEnd)) {
            if (depth == 0) {
                items.add(position(parser.peekEvent()));
            }
            list.add(value(depth + 1));
        }
        parser.getEvent();
        return list;
    }

    /** Of two entries with one key the later counts, also where one comes from a {@code <<}. */
    private ObjectNode map(int depth) {
        ObjectNode map = Json.object();
        while (!parser.checkEvent(Event.ID.MappingEnd)) {
            Position where = position(parser.peekEvent());
            boolean merges = parser.peekEvent() instanceof ScalarEvent key
                    && key.isPlain()
                    && key.getValue().equals("<<");
            JsonNode key = value(depth + 1);
            JsonNode value = value(depth + 1);
            if (key.isContainer() || key.isNull()) {
                throw where.fault("a key must be a word or a number");
            }
            if (merges) {
                merge(map, value, where);
            } else {
                map.set(key.asString(), value);
            }
        }
        parser.getEvent();
        return map;
    }

    private static void merge(ObjectNode into, JsonNode value, Position where) {
        List<JsonNode> maps = value.isArray() ? value.valueStream().toList() : List.of(value);
        for (int i = maps.size() - 1; i >= 0; i--) {
            if (!(maps.get(i) instanceof ObjectNode map)) {
                throw where.fault("<< takes a map or a list of maps");
            }
            into.setAll(map);
        }
    }

    private Position position(Event event) {
        return source.at(event.getStartMark().getLine() + 1);
    }
}

package dev.podbroker.selkies.template;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;

/** Writes a value byte for byte as Go's {@code encoding/json} does, since bundles take checksums of such text. */
final class JsonWriter {
    private final boolean pretty;
    private final Budget budget;
    private final Text out = new Text();

    JsonWriter(boolean pretty, Budget budget) {
        this.pretty = pretty;
        this.budget = budget;
    }

    String write(Object value) {
        value(value, 0);
        return out.toString();
    }

    private void value(Object given, int depth) {
        budget.descend(depth);
        Object value = Values.indirect(given);
        if (value instanceof String text) {
            string(text);
        } else if (value instanceof Double number) {
            out.add(Floats.json(number));
        } else if (value instanceof Items items) {
            each("[", items.values(), "]", depth, item -> value(item, depth + 1));
        } else if (value instanceof Dict dict) {
            object(dict.entries(), depth);
        } else if (value instanceof Struct struct) {
            object(members(struct), depth);
        } else if (value instanceof Complex) {
            throw new Fault("JSON has no complex numbers");
        } else {
            out.add(value instanceof Nil || value instanceof Pointer ? "null" : Printf.plain(value, budget));
        }
    }

    private static Map<String, Object> members(Struct struct) {
        Map<String, Object> members = new LinkedHashMap<>();
        for (Struct.Field field : struct.fields()) {
            String name = field.jsonTag().replace(",omitempty", "");
            if (!name.equals("-") && (name.equals(field.jsonTag()) || Values.isTrue(field.value()))) {
                members.put(name.isEmpty() ? field.name() : name, field.value());
            }
        }
        return members;
    }

    private void object(Map<String, Object> members, int depth) {
        each("{", members.entrySet(), "}", depth, member -> {
            string(member.getKey());
            out.add(pretty ? ": " : ":");
            value(member.getValue(), depth + 1);
        });
    }

    private <T> void each(String open, Collection<T> parts, String close, int depth, Consumer<T> writer) {
        out.add(open);
        String before = "";
        for (T part : parts) {
            out.add(before);
            newLine(depth + 1);
            writer.accept(part);
            before = ",";
        }
        if (!parts.isEmpty()) {
            newLine(depth);
        }
        out.add(close);
    }

    private void newLine(int depth) {
        if (pretty) {
            out.add("\n").repeat("  ", depth);
        }
    }

    private void string(String bytes) {
        out.add("\"");
        for (int at = 0; at < bytes.length(); at += Bytes.width(bytes, at)) {
            int rune = Bytes.runeAt(bytes, at);
            out.add(
                    switch (rune) {
                        case '"', '\\' -> "\\" + (char) rune;
                        case '\n' -> "\\n";
                        case '\r' -> "\\r";
                        case '\t' -> "\\t";
                        case -1 -> escaped(Bytes.REPLACEMENT);
                        case '<', '>', '&', 0x2028, 0x2029 -> escaped(rune);
                        default -> rune < ' ' ? escaped(rune) : Bytes.ofRune(rune);
                    });
        }
        out.add("\"");
    }

    private static String escaped(int rune) {
        return "\\u" + Quoting.hex(rune, 4);
    }
}

package dev.podbroker.selkies.template;

import java.util.Collection;
import java.util.function.Consumer;

/** Prints a value under one verb, which applies to each of its parts. Where Go shows an address, this shows the target. */
record Printer(Text out, Verb verb, Budget budget) {
    void print(Object value) {
        if (verb.letter() == 'T' || (value instanceof Nil && verb.letter() == 'v')) {
            String type = Values.type(value);
            out.add(value instanceof Nil ? verb.pad(type) : Scalars.string(type, verb.withLetter('s')));
        } else if (value instanceof Nil) {
            out.add("%!" + Bytes.ofRune(verb.letter()) + "(<nil>)");
        } else {
            out.add(value instanceof Pointer && Values.indirect(value) instanceof Struct ? "&" : "");
            part(value, 0);
        }
    }

    private void part(Object given, int depth) {
        budget.descend(depth);
        Object value = Values.indirect(given);
        if (value instanceof Items items) {
            open(value, "[");
            each(items.values(), item -> part(item, depth + 1));
            close("]");
        } else if (value instanceof Dict dict) {
            open(value, "map[");
            each(dict.entries().entrySet(), entry -> {
                part(entry.getKey(), depth + 1);
                out.add(":");
                part(entry.getValue(), depth + 1);
            });
            close("]");
        } else if (value instanceof Struct struct) {
            open(value, "{");
            each(struct.fields(), field -> {
                out.add(verb.letter() == 'v' && (verb.has('+') || verb.has('#')) ? field.name() + ":" : "");
                part(field.value(), depth + 1);
            });
            close("}");
        } else if (value instanceof Nil) {
            out.add(verb.isGoSyntax() ? Values.ANY + "(nil)" : "<nil>");
        } else {
            budget.read(Math.max(0, verb.precision()) + (value instanceof String text ? (long) text.length() : 0));
            out.add(Scalars.format(value, verb).orElseGet(() -> complaint(value)));
        }
    }

    private String complaint(Object value) {
        Verb usual = verb.withLetter(
                value instanceof Double || value instanceof Complex ? 'g' : Values.isInteger(value) ? 'd' : 'v');
        String shown = value instanceof String text
                ? Scalars.string(text, verb.withLetter('s'))
                : Scalars.format(value, usual).orElseThrow();
        return "%!" + Bytes.ofRune(verb.letter()) + "(" + Values.type(value) + "=" + shown + ")";
    }

    private void open(Object value, String bracket) {
        out.add(verb.isGoSyntax() ? Values.type(value) + "{" : bracket);
    }

    private void close(String bracket) {
        out.add(verb.isGoSyntax() ? "}" : bracket);
    }

    private <T> void each(Collection<T> parts, Consumer<T> printer) {
        String before = "";
        for (T part : parts) {
            out.add(before);
            printer.accept(part);
            before = verb.isGoSyntax() ? ", " : " ";
        }
    }
}

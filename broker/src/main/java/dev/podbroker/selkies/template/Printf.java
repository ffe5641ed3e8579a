package dev.podbroker.selkies.template;

import java.util.Collection;
import java.util.List;
import java.util.function.Function;

/** Go's {@code fmt.Sprintf}, which writes its complaints into the result, and its simpler relatives. */
final class Printf {
    private static final int WIDEST = 1_000_000;
    private static final int ABSENT = Integer.MIN_VALUE;

    private final String format;
    private final List<Object> values;
    private final Budget budget;
    private final Text out = new Text();
    private int at;
    private int next;
    private boolean reordered;
    private boolean badIndex;

    Printf(String format, List<Object> values, Budget budget) {
        this.format = format;
        this.values = values;
        this.budget = budget;
    }

    /** As {@code %v}. */
    static String plain(Object value, Budget budget) {
        if (value instanceof String text) {
            return text;
        }
        Text out = new Text();
        new Printer(out, Verb.PLAIN, budget).print(value);
        return out.toString();
    }

    /** As an action prints it. */
    static String shown(Object value, Budget budget) {
        return plain(showable(value), budget);
    }

    static Object showable(Object value) {
        return value instanceof Nil ? "<no value>" : Values.indirect(value);
    }

    /** As {@code Sprint}, with a space between two values of which neither is a string. */
    static String print(List<Object> values, Budget budget) {
        Text out = new Text();
        for (int i = 0; i < values.size(); i++) {
            boolean apart = i > 0 && !(values.get(i - 1) instanceof String || values.get(i) instanceof String);
            out.add(apart ? " " : "").add(plain(values.get(i), budget));
        }
        return out.toString();
    }

    static <T> String join(Collection<T> values, String separator, Function<T, String> printer) {
        Text out = new Text();
        String before = "";
        for (T value : values) {
            out.add(before).add(printer.apply(value));
            before = separator;
        }
        return out.toString();
    }

    String run() {
        for (int percent = format.indexOf('%'); percent >= 0; percent = format.indexOf('%', at)) {
            budget.step();
            out.add(format.substring(at, percent));
            at = percent + 1;
            directive();
        }
        out.add(format.substring(at));
        if (!reordered && next < values.size()) {
            out.add("%!(EXTRA ")
                    .add(join(
                            values.subList(next, values.size()),
                            ", ",
                            value -> (value instanceof Nil ? "" : Values.type(value) + "=") + plain(value, budget)))
                    .add(")");
        }
        return out.toString();
    }

    private void directive() {
        badIndex = false;
        String flags = "";
        for (; is("#0+- "); at++) {
            flags += flags.indexOf(format.charAt(at)) < 0 ? format.substring(at, at + 1) : "";
        }
        boolean indexed = index();
        int width;
        if (skip('*')) {
            width = starred();
            out.add(width == ABSENT ? "%!(BADWIDTH)" : "");
            flags += width < 0 && width != ABSENT ? "-" : "";
            indexed = false;
        } else {
            width = number();
            badIndex |= indexed && width != ABSENT;
        }
        int precision = -1;
        if (at + 1 < format.length() && skip('.')) {
            badIndex |= indexed;
            indexed = index();
            if (skip('*')) {
                precision = Math.max(-1, starred());
                out.add(precision < 0 ? "%!(BADPREC)" : "");
                indexed = false;
            } else {
                precision = Math.max(0, number());
            }
        }
        if (!indexed) {
            index();
        }
        verb(flags, width == ABSENT ? 0 : Math.abs(width), precision);
    }

    private void verb(String flags, int width, int precision) {
        if (at == format.length()) {
            out.add("%!(NOVERB)");
            return;
        }
        int letter = Bytes.runeAt(format, at);
        at += Bytes.width(format, at);
        if (letter == '%') {
            out.add("%");
        } else if (badIndex || next >= values.size()) {
            out.add("%!" + Bytes.ofRune(letter) + (badIndex ? "(BADINDEX)" : "(MISSING)"));
        } else {
            new Printer(out, new Verb(letter, flags, width, precision), budget).print(values.get(next++));
        }
    }

    /** Reads a choice of argument, such as {@code [2]}, and tells whether there was a well-formed one. */
    private boolean index() {
        if (!skip('[')) {
            return false;
        }
        reordered = true;
        int start = at;
        int close = format.indexOf(']', at);
        budget.read((close < 0 ? format.length() : close) - at);
        int number = close < 0 ? ABSENT : number();
        boolean formed = number != ABSENT && at == close;
        at = close < 0 || format.length() - start < 2 ? start : close + 1;
        if (formed && number >= 1 && number <= values.size()) {
            next = number - 1;
        } else {
            badIndex = true;
        }
        return formed;
    }

    private int starred() {
        Object value = next < values.size() ? values.get(next++) : Nil.NIL;
        return Values.isInteger(value) && Values.integer(value) >= -WIDEST && Values.integer(value) <= WIDEST
                ? (int) Values.integer(value)
                : ABSENT;
    }

    private int number() {
        int number = ABSENT;
        for (; is("0123456789"); at++) {
            if (number > WIDEST) {
                at = format.length();
                return ABSENT;
            }
            number = Math.max(0, number) * 10 + format.charAt(at) - '0';
        }
        return number;
    }

    private boolean is(String anyOf) {
        return at < format.length() && anyOf.indexOf(format.charAt(at)) >= 0;
    }

    private boolean skip(char wanted) {
        boolean found = is(String.valueOf(wanted));
        at += found ? 1 : 0;
        return found;
    }
}

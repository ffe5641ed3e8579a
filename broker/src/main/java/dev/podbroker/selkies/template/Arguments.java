package dev.podbroker.selkies.template;

import java.util.List;

/** The arguments of a call, as the types that the function wants. Reading one pays for a pass over it. */
record Arguments(List<Object> all, Budget budget) {
    int count() {
        return all.size();
    }

    Object any(int index) {
        return all.get(index);
    }

    List<Object> from(int index) {
        return all.subList(index, all.size());
    }

    String string(int index) {
        if (Values.indirect(any(index)) instanceof String text) {
            budget.read(text.length());
            return text;
        }
        throw wrong(index, "a string");
    }

    /** A string that is taken as characters and not as bytes. */
    String decoded(int index) {
        return Bytes.decode(string(index));
    }

    long integer(int index) {
        Object value = Values.indirect(any(index));
        if (value instanceof Double number && number == Math.rint(number)) {
            return number.longValue();
        }
        if (Values.isInteger(value)) {
            return Values.integer(value);
        }
        throw wrong(index, "an integer");
    }

    /** An integer that is a size or a count, and so means the same at any value beyond the limits. */
    int size(int index) {
        return (int) Math.max(Integer.MIN_VALUE / 2, Math.min(Integer.MAX_VALUE / 2, integer(index)));
    }

    boolean bool(int index) {
        if (Values.indirect(any(index)) instanceof Boolean truth) {
            return truth;
        }
        throw wrong(index, "a boolean");
    }

    List<Object> list(int index) {
        if (any(index) instanceof Items items) {
            budget.read(items.values().size() * (long) Long.BYTES);
            return items.values();
        }
        throw wrong(index, "a list");
    }

    /** A missing value is an empty dict, as Go passes a nil map for it. */
    Dict dict(int index) {
        if (any(index) instanceof Dict dict) {
            return dict;
        }
        if (any(index) instanceof Nil) {
            return Dict.empty(Values.ANY);
        }
        throw wrong(index, "a dict");
    }

    /** Any value, printed. */
    String printed(Object value) {
        String text = Printf.plain(value, budget);
        budget.read(text.length());
        return text;
    }

    Fault wrong(int index, String wanted) {
        return new Fault("argument " + (index + 1) + " must be " + wanted + ", but is " + Values.describe(any(index)));
    }
}

package dev.podbroker.selkies.template;

import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;

/** What Go knows about any value. */
final class Values {
    static final String ANY = "interface {}";
    static final String STRING = "string";

    private Values() {}

    static boolean isTrue(Object value) {
        if (value instanceof Boolean truth) {
            return truth;
        } else if (isInteger(value)) {
            return integer(value) != 0;
        } else if (value instanceof Double number) {
            return number != 0;
        } else if (value instanceof Complex number) {
            return number.real() != 0 || number.imaginary() != 0;
        } else if (value instanceof Pointer pointer) {
            return !pointer.isNil();
        }
        return value instanceof Struct || (!(value instanceof Nil) && length(value) > 0);
    }

    static boolean isInteger(Object value) {
        return value instanceof Long || value instanceof Sized;
    }

    static long integer(Object value) {
        return value instanceof Sized sized ? sized.value() : (Long) value;
    }

    static int length(Object value) {
        if (value instanceof String text) {
            return text.length();
        } else if (value instanceof Items items) {
            return items.values().size();
        } else if (value instanceof Dict dict) {
            return dict.entries().size();
        }
        throw new Fault(describe(value) + " has no length");
    }

    /** What a pointer points to. The nil pointer, and all else, stays as it is. */
    static Object indirect(Object value) {
        return value instanceof Pointer pointer && !pointer.isNil() ? indirect(pointer.target()) : value;
    }

    static String kind(Object value) {
        if (value instanceof Items) {
            return "slice";
        } else if (value instanceof Dict) {
            return "map";
        } else if (value instanceof Struct) {
            return "struct";
        } else if (value instanceof Pointer) {
            return "ptr";
        }
        return value instanceof Nil ? "invalid" : type(value);
    }

    static String type(Object value) {
        if (value instanceof String) {
            return STRING;
        } else if (value instanceof Boolean) {
            return "bool";
        } else if (value instanceof Long) {
            return "int";
        } else if (value instanceof Sized sized) {
            return sized.type();
        } else if (value instanceof Double) {
            return "float64";
        } else if (value instanceof Complex) {
            return "complex128";
        } else if (value instanceof Items items) {
            return "[]" + items.type();
        } else if (value instanceof Dict dict) {
            return "map[string]" + dict.type();
        } else if (value instanceof Struct struct) {
            return struct.type();
        } else if (value instanceof Pointer pointer) {
            return "*" + (pointer.isNil() ? ANY : type(pointer.target()));
        }
        return "<nil>";
    }

    /** Names a value in a message without showing it, since it may be a secret. */
    static String describe(Object value) {
        if (value instanceof Pointer pointer && pointer.isNil()) {
            return "a nil pointer";
        }
        return value instanceof Nil ? "a missing value" : "a value of type " + type(value);
    }

    /** Go's {@code reflect.DeepEqual}. */
    static boolean same(Object one, Object other, Budget budget) {
        return same(one, other, budget, 0);
    }

    private static boolean same(Object one, Object other, Budget budget, int depth) {
        budget.descend(depth);
        if (!one.getClass().equals(other.getClass())) {
            return false;
        } else if (one instanceof String text) {
            budget.read(text.length());
            return text.equals(other);
        } else if (one instanceof Double number) {
            return number.doubleValue() == (double) other;
        } else if (one instanceof Pointer || one instanceof Struct || one instanceof Items || one instanceof Dict) {
            return type(one).equals(type(other)) && sameParts(parts(one), parts(other), budget, depth + 1);
        }
        return one.equals(other);
    }

    private static boolean sameParts(Iterator<Object> some, Iterator<Object> others, Budget budget, int depth) {
        while (some.hasNext() && others.hasNext()) {
            if (!same(some.next(), others.next(), budget, depth)) {
                return false;
            }
        }
        return some.hasNext() == others.hasNext();
    }

    private static Iterator<Object> parts(Object value) {
        if (value instanceof Items items) {
            return items.values().iterator();
        } else if (value instanceof Dict dict) {
            return dict.entries().entrySet().stream()
                    .flatMap(entry -> Stream.<Object>of(entry.getKey(), entry.getValue()))
                    .iterator();
        } else if (value instanceof Struct struct) {
            return struct.fields().stream().map(Struct.Field::value).iterator();
        }
        return List.of(((Pointer) value).target()).iterator();
    }
}

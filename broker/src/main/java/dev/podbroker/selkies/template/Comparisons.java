package dev.podbroker.selkies.template;

/** Go 1.15's comparisons, which refuse to compare unlike things: an integer with a float, or nil with a string. */
final class Comparisons {
    private Comparisons() {}

    static void addTo(Functions functions) {
        functions.addVariadic(
                "eq", 2, args -> args.from(1).stream().anyMatch(other -> equal(args.any(0), other, args.budget())));
        functions.add("ne", 2, args -> !equal(args.any(0), args.any(1), args.budget()));
        functions.add("lt", 2, Comparisons::less);
        functions.add("le", 2, Comparisons::atMost);
        functions.add("gt", 2, args -> !atMost(args));
        functions.add("ge", 2, args -> !less(args));
    }

    private static boolean equal(Object one, Object other, Budget budget) {
        if (Values.isInteger(one) && Values.isInteger(other)) {
            return Values.integer(one) == Values.integer(other);
        }
        boolean unlike = (isBasic(one) || isBasic(other)) && !one.getClass().equals(other.getClass());
        if (unlike || isCollection(one) || isCollection(other)) {
            throw incomparable(one, other);
        }
        return Values.same(one, other, budget);
    }

    private static boolean less(Arguments args) {
        Object one = args.any(0);
        Object other = args.any(1);
        if (Values.isInteger(one) && Values.isInteger(other)) {
            return Values.integer(one) < Values.integer(other);
        } else if (one instanceof Double left && other instanceof Double right) {
            return left < right;
        } else if (one instanceof String && other instanceof String) {
            return args.string(0).compareTo(args.string(1)) < 0;
        }
        throw incomparable(one, other);
    }

    private static boolean atMost(Arguments args) {
        return less(args) || equal(args.any(0), args.any(1), args.budget());
    }

    private static boolean isBasic(Object value) {
        return !(value instanceof Nil || value instanceof Pointer || value instanceof Struct || isCollection(value));
    }

    private static boolean isCollection(Object value) {
        return value instanceof Items || value instanceof Dict;
    }

    private static Fault incomparable(Object one, Object other) {
        return new Fault("cannot compare " + Values.describe(one) + " with " + Values.describe(other));
    }
}

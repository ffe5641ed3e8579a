package dev.podbroker.selkies.template;

/** The functions of {@code text/template} itself, other than comparisons and escapes. */
final class Builtins {
    private Builtins() {}

    static void addTo(Functions functions) {
        functions.addVariadic("and", 1, args -> firstThatIs(false, args));
        functions.addVariadic("or", 1, args -> firstThatIs(true, args));
        functions.add("not", 1, args -> !Values.isTrue(args.any(0)));
        functions.add("len", 1, args -> (long) Values.length(Values.indirect(args.any(0))));
        functions.addVariadic("index", 1, Builtins::index);
        functions.addVariadic("slice", 1, Builtins::slice);
        functions.addVariadic("print", 0, args -> Printf.print(args.all(), args.budget()));
        functions.addVariadic("println", 0, args -> Printf.join(args.all(), " ", args::printed) + "\n");
        functions.addVariadic("printf", 1, args -> new Printf(args.string(0), args.from(1), args.budget()).run());
        functions.addVariadic("call", 1, args -> {
            throw args.wrong(0, "a function"); // No context holds one.
        });
    }

    private static Object firstThatIs(boolean truth, Arguments args) {
        return args.all().stream()
                .filter(value -> Values.isTrue(value) == truth)
                .findFirst()
                .orElse(args.any(args.count() - 1));
    }

    private static Object index(Arguments args) {
        Object value = args.any(0);
        if (value instanceof Nil) {
            throw new Fault("cannot index a missing value");
        }
        for (int i = 1; i < args.count(); i++) {
            Object whole = Values.indirect(value);
            if (whole instanceof Dict dict) {
                value = dict.entries().getOrDefault(args.string(i), dict.zero());
            } else if (whole instanceof Items items) {
                value = items.values().get(position(args, i, 0, items.values().size() - 1));
            } else if (whole instanceof String text) {
                value = new Sized("uint8", text.charAt(position(args, i, 0, text.length() - 1)));
            } else {
                throw new Fault("cannot index " + Values.describe(whole));
            }
        }
        return value;
    }

    /** Go's and Sprig's in one. Sprig's gives nil for an empty list, whatever the bounds. */
    private static Object slice(Arguments args) {
        Object whole = args.any(0);
        if (!(whole instanceof String || whole instanceof Items)) {
            throw args.wrong(0, "a list or a string");
        }
        if (args.count() > (whole instanceof String ? 3 : 4)) {
            throw new Fault("too many indexes");
        }
        int length = Values.length(whole);
        if (length == 0 && whole instanceof Items) {
            return Nil.NIL;
        }
        int from = args.count() > 1 ? position(args, 1, 0, length) : 0;
        int to = args.count() > 2 ? position(args, 2, from, length) : length;
        return whole instanceof Items items ? items.slice(from, to) : ((String) whole).substring(from, to);
    }

    private static int position(Arguments args, int index, int lowest, int highest) {
        if (!Values.isInteger(args.any(index))) {
            throw args.wrong(index, "an integer");
        }
        long position = args.integer(index);
        if (position < lowest || position > highest) {
            throw new Fault("index out of range: " + position);
        }
        return (int) position;
    }
}

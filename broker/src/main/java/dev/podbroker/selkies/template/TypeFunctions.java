package dev.podbroker.selkies.template;

import java.util.List;

/** Sprig's functions for defaults and types, and Selkies' {@code avail}. */
final class TypeFunctions {
    private TypeFunctions() {}

    static void addTo(Functions functions) {
        functions.addVariadic("default", 1, args -> args.any(args.count() > 1 && Values.isTrue(args.any(1)) ? 1 : 0));
        functions.add("empty", 1, args -> !Values.isTrue(args.any(0)));
        functions.addVariadic(
                "coalesce",
                0,
                args -> args.all().stream().filter(Values::isTrue).findFirst().orElse(Nil.NIL));
        functions.add("ternary", 3, args -> args.any(args.bool(2) ? 0 : 1));
        functions.add("fail", 1, args -> {
            throw new Fault(args.decoded(0));
        });
        functions.add("typeOf", 1, args -> Values.type(args.any(0)));
        functions.add("typeIs", 2, args -> args.string(0).equals(Values.type(args.any(1))));
        functions.add(
                "typeIsLike",
                2,
                args -> List.of(args.string(0), "*" + args.string(0)).contains(Values.type(args.any(1))));
        functions.add("kindOf", 1, args -> Values.kind(args.any(0)));
        functions.add("kindIs", 2, args -> args.string(0).equals(Values.kind(args.any(1))));
        functions.add("deepEqual", 2, args -> Values.same(args.any(0), args.any(1), args.budget()));
        functions.add("avail", 2, args -> hasField(args.string(0), args.any(1)));
    }

    private static boolean hasField(String name, Object value) {
        return Values.indirect(value) instanceof Struct struct
                && struct.field(name).isPresent();
    }
}

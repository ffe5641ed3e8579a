package dev.podbroker.selkies.template;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** Sprig's functions for lists. None changes the list that it is given. */
final class ListFunctions {
    private ListFunctions() {}

    static void addTo(Functions functions) {
        functions.addVariadic("list", 0, args -> Items.of(args.all()));
        functions.addVariadic("tuple", 0, args -> Items.of(args.all()));
        functions.add("append", 2, args -> concat(List.of(args.list(0), args.from(1))));
        functions.add("push", 2, args -> concat(List.of(args.list(0), args.from(1))));
        functions.add("prepend", 2, args -> concat(List.of(args.from(1), args.list(0))));
        functions.addVariadic(
                "concat",
                0,
                args -> concat(
                        IntStream.range(0, args.count()).mapToObj(args::list).toList()));
        functions.add(
                "first",
                1,
                args -> args.list(0).isEmpty() ? Nil.NIL : args.list(0).get(0));
        functions.add("last", 1, args -> last(args.list(0)));
        functions.add("rest", 1, args -> Items.of(args.list(0).stream().skip(1).toList()));
        functions.add("initial", 1, args -> initial(args.list(0)));
        functions.add("reverse", 1, args -> reverse(args.list(0)));
        functions.add(
                "compact",
                1,
                args -> Items.of(args.list(0).stream().filter(Values::isTrue).toList()));
        functions.add("uniq", 1, ListFunctions::unique);
        functions.addVariadic("without", 1, ListFunctions::without);
        functions.add(
                "has", 2, args -> !(args.any(1) instanceof Nil) && holds(args.list(1), args.any(0), args.budget()));
        functions.add("toStrings", 1, args -> Items.ofStrings(strings(args, 0)));
        functions.add(
                "sortAlpha",
                1,
                args -> Items.ofStrings(strings(args, 0).stream().sorted().toList()));
        functions.add("join", 2, args -> Printf.join(strings(args, 1), args.string(0), text -> text));
    }

    private static Items concat(List<List<Object>> lists) {
        Budget.checkList(lists.stream().mapToLong(List::size).sum());
        return Items.of(lists.stream().flatMap(List::stream).toList());
    }

    private static Object last(List<Object> list) {
        return list.isEmpty() ? Nil.NIL : list.get(list.size() - 1);
    }

    private static Items initial(List<Object> list) {
        return Items.of(list.subList(0, Math.max(0, list.size() - 1)));
    }

    private static Items reverse(List<Object> list) {
        List<Object> reversed = new ArrayList<>(list);
        Collections.reverse(reversed);
        return Items.of(reversed);
    }

    private static Items unique(Arguments args) {
        List<Object> seen = new ArrayList<>();
        for (Object item : args.list(0)) {
            if (!holds(seen, item, args.budget())) {
                seen.add(item);
            }
        }
        return Items.of(seen);
    }

    private static Items without(Arguments args) {
        return Items.of(args.list(0).stream()
                .filter(item -> !holds(args.from(1), item, args.budget()))
                .toList());
    }

    private static boolean holds(List<Object> list, Object wanted, Budget budget) {
        return list.stream().anyMatch(item -> Values.same(item, wanted, budget));
    }

    /** The items that are not nil, printed. What is no list counts as a list of one. */
    private static List<String> strings(Arguments args, int index) {
        List<String> strings = new ArrayList<>();
        for (Object item : args.any(index) instanceof Items ? args.list(index) : List.of(args.any(index))) {
            if (!(item instanceof Nil)) {
                String text = args.printed(item);
                args.budget().keep(text);
                strings.add(text);
            }
        }
        return strings;
    }
}

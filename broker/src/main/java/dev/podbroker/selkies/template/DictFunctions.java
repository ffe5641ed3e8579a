package dev.podbroker.selkies.template;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Sprig's functions for dicts. Keys and values come in the order of the keys, where Go's order is random. */
final class DictFunctions {
    private DictFunctions() {}

    static void addTo(Functions functions) {
        functions.addVariadic("dict", 0, DictFunctions::dict);
        functions.add("set", 3, DictFunctions::set);
        functions.add("unset", 2, DictFunctions::unset);
        functions.add("hasKey", 2, args -> args.dict(0).entries().containsKey(args.string(1)));
        functions.addVariadic("keys", 0, DictFunctions::keys);
        functions.add("values", 1, args -> Items.of(args.dict(0).entries().values()));
        functions.addVariadic("pluck", 1, DictFunctions::pluck);
        functions.addVariadic("pick", 1, args -> select(args, true));
        functions.addVariadic("omit", 1, args -> select(args, false));
        functions.addVariadic("merge", 1, args -> merge(args, false));
        functions.addVariadic("mergeOverwrite", 1, args -> merge(args, true));
        functions.add("deepCopy", 1, args -> copy(args.any(0), args.budget(), 0));
    }

    private static Dict dict(Arguments args) {
        Dict dict = Dict.empty(Values.ANY);
        for (int i = 0; i < args.count(); i += 2) {
            String key = args.printed(args.any(i));
            args.budget().keep(key);
            dict.entries().put(key, i + 1 < args.count() ? args.any(i + 1) : "");
        }
        return dict;
    }

    private static Dict set(Arguments args) {
        if (!(args.any(0) instanceof Dict dict)) {
            throw args.wrong(0, "a dict");
        }
        put(dict, args.string(1), args.any(2), args.budget());
        return dict;
    }

    private static Dict unset(Arguments args) {
        Dict dict = args.dict(0);
        dict.entries().remove(args.string(1));
        return dict;
    }

    private static Items keys(Arguments args) {
        List<String> keys = new ArrayList<>();
        for (int i = 0; i < args.count(); i++) {
            keys.addAll(args.dict(i).entries().keySet());
            Budget.checkList(keys.size());
        }
        return Items.ofStrings(keys);
    }

    private static Items pluck(Arguments args) {
        List<Object> found = new ArrayList<>();
        for (int i = 1; i < args.count(); i++) {
            Optional.ofNullable(args.dict(i).entries().get(args.string(0))).ifPresent(found::add);
        }
        return Items.of(found);
    }

    private static Dict select(Arguments args, boolean named) {
        Set<String> names =
                IntStream.range(1, args.count()).mapToObj(args::string).collect(Collectors.toSet());
        Dict selected = Dict.empty(Values.ANY);
        args.dict(0).entries().forEach((key, value) -> {
            args.budget().read(key.length());
            if (names.contains(key) == named) {
                selected.entries().put(key, value);
            }
        });
        return selected;
    }

    private static Dict merge(Arguments args, boolean overwrite) {
        Dict target = args.dict(0);
        for (int i = 1; i < args.count(); i++) {
            mergeInto(target, args.dict(i), overwrite, args.budget(), 0);
        }
        return target;
    }

    /** Without overwriting, an empty value still gives way. */
    private static void mergeInto(Dict target, Dict source, boolean overwrite, Budget budget, int depth) {
        new TreeMap<>(source.entries()).forEach((key, value) -> {
            budget.descend(depth);
            budget.read(key.length());
            Object present = target.entries().getOrDefault(key, Nil.NIL);
            if (present instanceof Dict inner && value instanceof Dict more) {
                mergeInto(inner, more, overwrite, budget, depth + 1);
            } else if (!(value instanceof Nil) && (overwrite || !Values.isTrue(present))) {
                put(target, key, value, budget);
            }
        });
    }

    private static void put(Dict dict, String key, Object value, Budget budget) {
        budget.grow();
        dict.entries().put(key, value);
        Budget.checkList(dict.entries().size());
    }

    private static Object copy(Object value, Budget budget, int depth) {
        budget.descend(depth);
        UnaryOperator<Object> deeper = part -> copy(part, budget, depth + 1);
        if (value instanceof Dict dict) {
            budget.keep(dict);
            Dict copy = new Dict(dict.type(), new TreeMap<>(dict.entries()));
            copy.entries().replaceAll((key, part) -> deeper.apply(part));
            return copy;
        } else if (value instanceof Items items) {
            budget.keep(items);
            List<Object> copies = new ArrayList<>(items.values());
            copies.replaceAll(deeper);
            return new Items(items.type(), copies);
        }
        return value instanceof Struct struct ? struct.map(deeper) : value;
    }
}

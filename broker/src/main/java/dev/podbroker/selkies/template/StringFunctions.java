package dev.podbroker.selkies.template;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;

/** Sprig's functions that cut, join and search strings. */
final class StringFunctions {
    private StringFunctions() {}

    static void addTo(Functions functions) {
        functions.add("toString", 1, args -> args.printed(args.any(0)));
        functions.addVariadic("cat", 0, args -> present(args, text -> text));
        functions.addVariadic("quote", 0, args -> present(args, text -> Quoting.string(text, false)));
        functions.addVariadic("squote", 0, args -> present(args, text -> "'" + text + "'"));
        functions.add("contains", 2, StringFunctions::contains);
        functions.add("hasPrefix", 2, args -> args.string(1).startsWith(args.string(0)));
        functions.add("hasSuffix", 2, args -> args.string(1).endsWith(args.string(0)));
        functions.add("trim", 1, args -> trim(args.string(0), Bytes::isSpace));
        functions.add("trimAll", 2, StringFunctions::trimAll);
        functions.add("trimall", 2, StringFunctions::trimAll);
        functions.add("trimPrefix", 2, args -> withoutPrefix(args.string(0), args.string(1)));
        functions.add("trimSuffix", 2, args -> withoutSuffix(args.string(0), args.string(1)));
        functions.add(
                "trunc",
                2,
                args -> cut(
                        args.string(1), 0, Math.min(args.size(0), args.string(1).length())));
        functions.add("substr", 3, args -> substring(args.size(0), args.size(1), args.string(2)));
        functions.add("repeat", 2, args -> repeat(args.string(1), args.size(0)));
        functions.add("indent", 2, StringFunctions::indent);
        functions.add("nindent", 2, args -> "\n" + indent(args));
        functions.add("replace", 3, args -> replace(args.string(2), args.string(0), args.string(1), args.budget()));
        functions.add("plural", 3, args -> args.string(args.integer(2) == 1 ? 0 : 1));
        functions.add(
                "splitList", 2, args -> Items.ofStrings(split(args.string(1), args.string(0), -1, args.budget())));
        functions.add("split", 2, args -> numbered(split(args.string(1), args.string(0), -1, args.budget())));
        functions.add(
                "splitn", 3, args -> numbered(split(args.string(2), args.string(0), args.size(1), args.budget())));
    }

    private static String present(Arguments args, UnaryOperator<String> dress) {
        List<Object> values =
                args.all().stream().filter(value -> !(value instanceof Nil)).toList();
        return Printf.join(values, " ", value -> dress.apply(args.printed(value)));
    }

    private static boolean contains(Arguments args) {
        String wanted = args.string(0);
        String text = args.string(1);
        args.budget().search(text, wanted);
        return text.contains(wanted);
    }

    private static String trimAll(Arguments args) {
        BitSet unwanted = new BitSet();
        args.decoded(0).codePoints().forEach(unwanted::set);
        return trim(args.string(1), unwanted::get);
    }

    private static String trim(String bytes, IntPredicate unwanted) {
        int start = -1;
        int end = 0;
        for (int at = 0; at < bytes.length(); at += Bytes.width(bytes, at)) {
            int rune = Bytes.runeAt(bytes, at);
            if (rune < 0 || !unwanted.test(rune)) {
                start = start < 0 ? at : start;
                end = at + Bytes.width(bytes, at);
            }
        }
        return bytes.substring(Math.max(0, start), end);
    }

    private static String withoutPrefix(String prefix, String text) {
        return text.startsWith(prefix) ? text.substring(prefix.length()) : text;
    }

    private static String withoutSuffix(String suffix, String text) {
        return text.endsWith(suffix) ? text.substring(0, text.length() - suffix.length()) : text;
    }

    private static String substring(int start, int end, String text) {
        return start < 0 ? cut(text, 0, end) : cut(text, start, end < 0 || end > text.length() ? text.length() : end);
    }

    private static String cut(String text, int start, int end) {
        if (start > end || end > text.length()) {
            throw new Fault("cannot take bytes " + start + " to " + end + " of " + text.length());
        }
        return text.substring(start, end);
    }

    private static String repeat(String text, int count) {
        if (count < 0) {
            throw new Fault("the count is negative");
        }
        return new Text().repeat(text, count).toString();
    }

    private static String indent(Arguments args) {
        String margin = repeat(" ", args.size(0));
        return margin + replace(args.string(1), "\n", "\n" + margin, args.budget());
    }

    private static String replace(String text, String old, String replacement, Budget budget) {
        budget.search(text, old);
        Text out = new Text();
        int at = 0;
        if (old.isEmpty()) {
            for (; at < text.length(); at += Bytes.width(text, at)) {
                out.add(replacement).add(text.substring(at, at + Bytes.width(text, at)));
            }
            return out.add(replacement).toString();
        }
        for (int found = text.indexOf(old); found >= 0; found = text.indexOf(old, at)) {
            out.add(text.substring(at, found)).add(replacement);
            at = found + old.length();
        }
        return out.add(text.substring(at)).toString();
    }

    /** Gives at most so many parts, or all for a negative number. No separator splits into characters. */
    private static List<String> split(String text, String separator, int most, Budget budget) {
        List<String> parts = new ArrayList<>();
        if (most == 0 || (text.isEmpty() && separator.isEmpty())) {
            return parts;
        }
        budget.search(text, separator);
        budget.keep(text);
        int at = 0;
        while (parts.size() + 1 != most) {
            int end = separator.isEmpty() ? at + Bytes.width(text, at) : text.indexOf(separator, at);
            if (end < 0 || end == text.length()) {
                break;
            }
            parts.add(text.substring(at, end));
            Budget.checkList(parts.size());
            at = end + separator.length();
        }
        parts.add(text.substring(at));
        return parts;
    }

    private static Dict numbered(List<String> parts) {
        Dict dict = Dict.empty(Values.STRING);
        for (int i = 0; i < parts.size(); i++) {
            dict.entries().put("_" + i, parts.get(i));
        }
        return dict;
    }
}

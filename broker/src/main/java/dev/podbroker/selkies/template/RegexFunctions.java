package dev.podbroker.selkies.template;

import static java.util.Objects.requireNonNullElse;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.podbroker.catalog.Patterns;
import java.util.ArrayList;
import java.util.List;

/** Sprig's functions for regular expressions, on RE2/J, with Go's rules for empty matches and for {@code $1}. */
final class RegexFunctions {
    /** RE2/J's matcher recurses as deep as a pattern is large. */
    private static final int LARGEST_PROGRAM = 2500;
    /** A byte costs a regular expression about so many times what it costs a plain search. */
    private static final int COST = 8;

    private static final Pattern REFERENCE = Pattern.compile("\\$(?:\\$|\\{(\\w+)\\}|(\\w+))");
    private static final Pattern GROUP_NUMBER = Pattern.compile("0|[1-9][0-9]{0,7}");

    private RegexFunctions() {}

    static void addTo(Functions functions) {
        functions.add("regexMatch", 2, args -> new Matches(args).next());
        functions.add(
                "regexFind", 2, args -> findAll(args, 1).stream().findFirst().orElse(""));
        functions.add("regexFindAll", 3, args -> Items.ofStrings(findAll(args, args.size(2))));
        functions.add("regexReplaceAll", 3, args -> replace(args, true));
        functions.add("regexReplaceAllLiteral", 3, args -> replace(args, false));
        functions.add("regexSplit", 3, args -> Items.ofStrings(split(args, args.size(2))));
    }

    private static List<String> findAll(Arguments args, int most) {
        Matches matches = new Matches(args);
        List<String> found = new ArrayList<>();
        while (found.size() != most && matches.next()) {
            found.add(Bytes.encode(matches.matcher.group()));
            Budget.checkList(found.size());
        }
        return found;
    }

    private static String replace(Arguments args, boolean expands) {
        Matches matches = new Matches(args);
        Text out = new Text();
        int at = 0;
        while (matches.next()) {
            out.add(matches.between(at, matches.matcher.start()));
            out.add(expands ? expand(args.string(2), matches.matcher, args.budget()) : args.string(2));
            at = matches.matcher.end();
        }
        return out.add(matches.between(at, matches.text.length())).toString();
    }

    private static String expand(String replacement, Matcher match, Budget budget) {
        Text out = new Text();
        int at = 0;
        budget.read((long) replacement.length() * COST);
        for (Matcher reference = REFERENCE.matcher(replacement); reference.find(); at = reference.end()) {
            budget.step();
            String name = reference.group(1) == null ? reference.group(2) : reference.group(1);
            out.add(replacement.substring(at, reference.start())).add(name == null ? "$" : group(match, name));
        }
        return out.add(replacement.substring(at)).toString();
    }

    private static String group(Matcher match, String name) {
        int number = GROUP_NUMBER.matches(name)
                ? Integer.parseInt(name)
                : match.pattern().namedGroups().getOrDefault(name, Integer.MAX_VALUE);
        return number > match.groupCount() ? "" : Bytes.encode(requireNonNullElse(match.group(number), ""));
    }

    private static List<String> split(Arguments args, int most) {
        Matches matches = new Matches(args);
        List<String> parts = new ArrayList<>();
        if (most == 0) {
            return parts;
        }
        if (matches.text.isEmpty() && !args.string(0).isEmpty()) {
            return List.of("");
        }
        int at = 0;
        int lastStart = 0;
        while (parts.size() + 1 != most && matches.next()) {
            lastStart = matches.matcher.start();
            if (matches.matcher.end() > 0) {
                parts.add(matches.between(at, lastStart));
                Budget.checkList(parts.size());
            }
            at = matches.matcher.end();
        }
        if (lastStart < matches.text.length()) {
            parts.add(matches.between(at, matches.text.length()));
        }
        return parts;
    }

    /** The matches of a call's first argument in its second. An empty match right behind another does not count. */
    private static final class Matches {
        private final Budget budget;
        private final String text;
        private final Matcher matcher;
        private int from;
        private int lastEnd = -1;

        Matches(Arguments args) {
            Pattern pattern = compile(args.decoded(0));
            budget = args.budget();
            text = args.decoded(1);
            budget.keep(text);
            budget.read((text.length() + 32L) * pattern.programSize() * COST);
            matcher = pattern.matcher(text);
        }

        boolean next() {
            while (from <= text.length() && matcher.find(from)) {
                budget.step();
                int end = matcher.end();
                boolean empty = matcher.start() == end;
                boolean counts = !empty || end != lastEnd;
                from = !empty ? end : end < text.length() ? text.offsetByCodePoints(end, 1) : end + 1;
                lastEnd = end;
                if (counts) {
                    return true;
                }
            }
            return false;
        }

        String between(int start, int end) {
            return Bytes.encode(text.substring(start, end));
        }

        private static Pattern compile(String written) {
            try {
                Pattern pattern = written.length() > LARGEST_PROGRAM ? null : Patterns.compile(written, 0);
                if (pattern == null || pattern.programSize() > LARGEST_PROGRAM) {
                    throw new Fault("the regular expression is too large");
                }
                return pattern;
            } catch (PatternSyntaxException e) {
                throw new Fault("bad regular expression: " + e.getDescription());
            }
        }
    }
}

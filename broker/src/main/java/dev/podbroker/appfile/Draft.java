package dev.podbroker.appfile;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import dev.podbroker.appfile.Finding.Severity;
import dev.podbroker.catalog.Problem;
import dev.podbroker.crds.AppSpec;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** As much of an app's spec as could be read, and where its fields stand. Only rules see it: it must never run. */
public final class Draft {
    private static final Pattern NAMES_OF_LIST = Pattern.compile("spec\\.(\\w+)(?:\\[\\d+\\](?:\\.name)?)?");

    private final Path file;
    private final Value document;
    private final AppSpec spec;
    private final Set<String> gaps;

    /** The gaps are the paths of the fields that could not be read. */
    Draft(Path file, Value document, AppSpec spec, Set<String> gaps) {
        this.file = file;
        this.document = document;
        this.spec = spec;
        this.gaps = Set.copyOf(gaps);
    }

    Path file() {
        return file;
    }

    Finding locate(Problem problem, Severity severity) {
        return new Finding(file, lineOfField(document, problem.field()), problem.field(), severity, problem.message());
    }

    List<Finding> check(Function<AppSpec, List<Problem>> rules, Severity severity) {
        return rules.apply(spec).stream()
                .filter(problem -> gaps.stream().noneMatch(gap -> followsFrom(problem, gap)))
                .map(problem -> locate(problem, severity))
                .toList();
    }

    private static boolean followsFrom(Problem problem, String gap) {
        Matcher list = NAMES_OF_LIST.matcher(gap);
        return isWithin(problem.field(), gap)
                || (list.matches() && problem.message().contains("is not among " + list.group(1)));
    }

    static int lineOfField(Value document, String field) {
        return lineOf(document, "." + field);
    }

    private static int lineOf(Value value, String rest) {
        if (value instanceof Value.Fields mapping) {
            // A key may hold dots, as nvidia.com/gpu does, so the path cannot be split beforehand.
            return mapping.fields().entrySet().stream()
                    .filter(field -> isWithin(rest, "." + field.getKey()))
                    .max(Comparator.comparingInt(field -> field.getKey().length()))
                    .map(field -> lineOf(
                            field.getValue(), rest.substring(field.getKey().length() + 1)))
                    .orElse(value.line());
        }
        if (value instanceof Value.Items list) {
            for (int i = 0; i < list.items().size(); i++) {
                String index = "[" + i + "]";
                if (rest.startsWith(index)) {
                    return lineOf(list.items().get(i), rest.substring(index.length()));
                }
            }
        }
        return value.line();
    }

    private static boolean isWithin(String path, String outer) {
        return path.equals(outer) || path.startsWith(outer + ".") || path.startsWith(outer + "[");
    }
}

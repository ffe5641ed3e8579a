package dev.podbroker.selkies.cluster;

import static java.util.Objects.requireNonNullElse;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A label selector in Kubernetes' text form, such as {@code app=vdi,tier in (a,b),!canary}. */
final class Selector {
    private static final Pattern TERM = Pattern.compile("\\s*(!?)\\s*([A-Za-z0-9][-_./A-Za-z0-9]*)"
            + "(?:\\s*(==|=|!=)\\s*([-_.A-Za-z0-9]*)|\\s+(in|notin)\\s*\\(([-_.,\\sA-Za-z0-9]*)\\))?\\s*(?:,|$)");

    /** With no values, any value will do. */
    private record Term(String key, Set<String> values, boolean negated) {
        boolean holds(Map<String, String> labels) {
            String value = labels.get(key);
            return negated != (value != null && (values.isEmpty() || values.contains(value)));
        }
    }

    private final List<Term> terms;

    private Selector(List<Term> terms) {
        this.terms = terms;
    }

    /** Empty if the text is no selector. A blank one selects everything. */
    static Optional<Selector> parse(String text) {
        List<Term> terms = new ArrayList<>();
        for (String rest = text.strip(); !rest.isEmpty(); ) {
            Matcher term = TERM.matcher(rest);
            if (!term.lookingAt()) {
                return Optional.empty();
            }
            boolean absent = !term.group(1).isEmpty();
            String operator = term.group(3) != null ? term.group(3) : term.group(5);
            String values = term.group(3) != null ? term.group(4) : term.group(6);
            if (absent && operator != null) {
                return Optional.empty();
            }
            terms.add(new Term(
                    term.group(2),
                    values == null
                            ? Set.of()
                            : Stream.of(values.split(",", -1))
                                    .map(String::strip)
                                    .collect(Collectors.toSet()),
                    absent || "!=".equals(operator) || "notin".equals(operator)));
            rest = rest.substring(term.end());
        }
        return Optional.of(new Selector(terms));
    }

    boolean selects(HasMetadata object) {
        Map<String, String> labels = requireNonNullElse(object.getMetadata().getLabels(), Map.of());
        return terms.stream().allMatch(term -> term.holds(labels));
    }
}

package dev.podbroker.selkies.template;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Every function that a template may call. */
final class Functions {
    static final Functions ALL = new Functions();

    private static final Set<String> OUTSIDE = Set.of("env", "expandenv", "getHostByName");
    private static final Set<String> UNREPEATABLE = Set.of(
            "now",
            "ago",
            "uuidv4",
            "shuffle",
            "randAlpha",
            "randAlphaNum",
            "randAscii",
            "randNumeric",
            "genPrivateKey",
            "genCA",
            "genSelfSignedCert",
            "genSignedCert",
            "encryptAES");

    private final Map<String, Definition> byName = new TreeMap<>();

    /** The work of a function. */
    interface Body {
        Object apply(Arguments arguments);
    }

    /** A function, and how many arguments it takes. */
    record Definition(String name, int fewest, int most, Body body) {
        Object call(List<Object> arguments, Budget budget) {
            try {
                if (arguments.size() < fewest || arguments.size() > most) {
                    throw new Fault("takes " + (most > fewest ? "at least " : "") + fewest
                            + (fewest == 1 ? " argument" : " arguments") + " but got " + arguments.size());
                }
                budget.step();
                Object result = body.apply(new Arguments(arguments, budget));
                // What is only handed on costs no memory.
                if (arguments.stream().noneMatch(argument -> isSame(argument, result))) {
                    budget.keep(result);
                }
                return result;
            } catch (Fault fault) {
                throw new Fault(name + ": " + fault.reason());
            }
        }

        @SuppressWarnings("ReferenceEquality")
        private static boolean isSame(Object one, Object other) {
            return one == other;
        }
    }

    private Functions() {
        Builtins.addTo(this);
        Comparisons.addTo(this);
        Escapes.addTo(this);
        StringFunctions.addTo(this);
        WordFunctions.addTo(this);
        ListFunctions.addTo(this);
        DictFunctions.addTo(this);
        MathFunctions.addTo(this);
        TypeFunctions.addTo(this);
        RegexFunctions.addTo(this);
        EncodingFunctions.addTo(this);
        PathFunctions.addTo(this);
    }

    void add(String name, int count, Body body) {
        byName.put(name, new Definition(name, count, count, body));
    }

    void addVariadic(String name, int fewest, Body body) {
        byName.put(name, new Definition(name, fewest, Integer.MAX_VALUE, body));
    }

    Optional<Definition> find(String name) {
        return Optional.ofNullable(byName.get(name));
    }

    Set<String> names() {
        return Collections.unmodifiableSet(byName.keySet());
    }

    static String whyMissing(String name) {
        String missing = "function \"" + name + "\" not defined";
        if (OUTSIDE.contains(name)) {
            return missing + ": templates cannot read the environment or the network";
        }
        return UNREPEATABLE.contains(name) ? missing + ": a template must render alike every time" : missing;
    }
}

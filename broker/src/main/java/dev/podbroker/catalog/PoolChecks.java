package dev.podbroker.catalog;

import static java.util.Objects.requireNonNullElse;

import com.google.re2j.Pattern;
import dev.podbroker.crds.AppContainer;
import dev.podbroker.crds.AppSpec;
import dev.podbroker.crds.WarmPool;
import dev.podbroker.store.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What keeps an app from having a warm pool, whose pods start before anyone knows whose they will be. */
final class PoolChecks {
    private static final String FIELD = "spec.warmPool";
    /** As Kubernetes would expand it, or a shell. */
    private static final Pattern USE_OF_USER = Pattern.compile("\\$[({]?" + Variables.USER + "\\b");

    private PoolChecks() {}

    static List<Problem> check(AppSpec spec) {
        WarmPool pool = spec.warmPool;
        if (pool == null || Schedule.of(pool.schedule).largest(requireNonNullElse(pool.size, 0)) <= 0) {
            return List.of();
        }
        List<Problem> problems = new ArrayList<>();
        if (spec.home != null) {
            problems.add(new Problem(
                    FIELD,
                    "cannot stand beside home: a warm pod starts before its user is known, and a running pod cannot be"
                            + " given their volume. Remove one of the two"));
        }
        AppContainer container = requireNonNullElse(spec.container, new AppContainer());
        Stream.of(
                        Map.entry("container.command", Json.tree(container.command)),
                        Map.entry("container.args", Json.tree(container.args)),
                        Map.entry("appEnv", Json.tree(spec.appEnv)),
                        Map.entry("podTemplate", Json.tree(spec.podTemplate)))
                .filter(field ->
                        USE_OF_USER.matcher(field.getValue().toString()).find())
                .forEach(field -> problems.add(new Problem(
                        FIELD,
                        "cannot stand beside the use of " + Variables.USER + " in " + field.getKey()
                                + ": a warm pod starts before its user is known. Have the app read the header"
                                + " X-Forwarded-Email, or pass $(" + Variables.USER + ") in container.headers")));
        return problems;
    }
}

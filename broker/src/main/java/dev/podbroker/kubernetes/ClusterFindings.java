package dev.podbroker.kubernetes;

import dev.podbroker.appfile.AppDocument;
import dev.podbroker.appfile.Finding;
import dev.podbroker.appfile.Finding.Severity;
import dev.podbroker.catalog.Problem;
import dev.podbroker.crds.AppSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** What {@code validate} and the admission webhook say of an app that is meant for a cluster. */
public final class ClusterFindings {
    private ClusterFindings() {}

    /** From the app alone, since what it names may be applied after it. */
    public static List<Finding> of(AppDocument app) {
        return Stream.concat(
                        app.check(ClusterFindings::errors, Severity.ERROR).stream(),
                        app.check(ClusterFindings::warnings, Severity.WARNING).stream())
                .toList();
    }

    private static List<Problem> errors(AppSpec app) {
        return app.container == null || isLocalOnly(app) ? List.of() : ClusterRules.check(app);
    }

    private static List<Problem> warnings(AppSpec app) {
        List<Problem> problems = new ArrayList<>();
        if (isLocalOnly(app)) {
            problems.add(new Problem("spec.defaultRepo", "is not set, so this app runs in local mode only"));
        }
        return problems;
    }

    private static boolean isLocalOnly(AppSpec app) {
        return app.defaultRepo == null
                && app.container != null
                && app.container.command != null
                && !app.container.command.isEmpty();
    }
}

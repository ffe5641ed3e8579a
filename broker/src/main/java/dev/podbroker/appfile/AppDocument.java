package dev.podbroker.appfile;

import dev.podbroker.appfile.Finding.Severity;
import dev.podbroker.catalog.Problem;
import dev.podbroker.crds.AppSpec;
import dev.podbroker.crds.AppStatus;
import dev.podbroker.store.Stored;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;

/**
 * One BrokerAppConfig in a file.
 *
 * @param stored has a fault in place of a spec if the document has errors of shape
 * @param findings those of shape, and the problems that {@link AppRules} and {@link AccessRule} see
 */
public record AppDocument(String name, Stored<AppSpec, AppStatus> stored, List<Finding> findings, Draft draft) {

    public Path file() {
        return draft.file();
    }

    /** Places a problem on the line of its field, or of the nearest parent that the document has. */
    public Finding locate(Problem problem, Severity severity) {
        return draft.locate(problem, severity);
    }

    /**
     * Applies further rules. They see as much of a faulty spec as could be read, so that one run shows every error;
     * problems that only follow from an error of shape are left out.
     */
    public List<Finding> check(Function<AppSpec, List<Problem>> rules, Severity severity) {
        return draft.check(rules, severity);
    }
}

package dev.podbroker.cli;

import static java.util.Objects.requireNonNull;

import dev.podbroker.appfile.AppDocument;
import dev.podbroker.appfile.Finding;
import dev.podbroker.appfile.Finding.Severity;
import dev.podbroker.catalog.Problem;
import dev.podbroker.crds.AppSpec;
import dev.podbroker.kubernetes.ClusterRules;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Checks apps without a cluster. */
@Command(name = "validate", description = "Checks apps offline. Exits with 1 if any has an error.")
public final class ValidateCommand implements Callable<Integer> {
    @Spec
    private @Nullable CommandSpec spec;

    @Parameters(paramLabel = "FILE", arity = "1..*", description = "An app file, or a folder of them.")
    private List<Path> paths = List.of();

    @Override
    public Integer call() {
        AppCheck.Result result = AppCheck.run(paths, ValidateCommand::clusterFindings);
        result.printFindings(requireNonNull(spec).commandLine().getErr());
        PrintWriter out = spec.commandLine().getOut();
        result.sound().forEach(app -> out.println(app.file() + ": " + app.name() + ": OK"));
        out.flush();
        return result.passed() ? 0 : 1;
    }

    private static List<Finding> clusterFindings(AppDocument app) {
        return Stream.concat(
                        app.check(ValidateCommand::errors, Severity.ERROR).stream(),
                        app.check(ValidateCommand::warnings, Severity.WARNING).stream())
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
        if (app.container == null && app.bundle != null) {
            problems.addAll(ClusterRules.check(app));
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

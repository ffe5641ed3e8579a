package dev.podbroker.cli;

import static java.util.Objects.requireNonNull;

import dev.podbroker.appfile.Finding;
import dev.podbroker.crds.AppSpec;
import dev.podbroker.kubernetes.ClusterFindings;
import dev.podbroker.preview.BundleFindings;
import dev.podbroker.selkies.SelkiesSettings;
import dev.podbroker.store.Json;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Checks apps without a cluster. */
@Command(name = "validate", description = "Checks apps offline. Exits with 1 if any has an error.")
public final class ValidateCommand implements Callable<Integer> {
    @Spec
    private @Nullable CommandSpec spec;

    @Parameters(paramLabel = "FILE", arity = "1..*", description = "An app file, or a folder of them.")
    private List<Path> paths = List.of();

    @Option(
            names = "--bundles",
            paramLabel = "DIR",
            description = "For Selkies apps: holds a folder for each ConfigMap, with a file for each key.")
    private @Nullable Path bundles;

    /** Has Jackson study the types on a second core, while the first reads the command line and the schema. */
    static void warmUp() {
        Thread thread = new Thread(() -> {
            Json.convert(Map.of(), AppSpec.class);
            Json.convert(Map.of(), PodTemplateSpec.class);
        });
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public Integer call() {
        BundleFolder folder = new BundleFolder(bundles);
        AppCheck.Result result = AppCheck.run(paths, (app, configMaps) -> {
            List<Finding> findings = new ArrayList<>(ClusterFindings.of(app));
            if (findings.stream().noneMatch(Finding::isError)) {
                findings.addAll(BundleFindings.of(
                        app, folder.behind(configMaps), bundles != null, SelkiesSettings.from(System.getenv())));
            }
            return findings;
        });
        result.printFindings(requireNonNull(spec).commandLine().getErr());
        PrintWriter out = spec.commandLine().getOut();
        result.sound().forEach(app -> out.println(app.file() + ": " + app.name() + ": OK"));
        out.flush();
        return result.passed() ? 0 : 1;
    }
}

package dev.podbroker.cli;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.catalog.AppRules;
import dev.podbroker.server.BuiltInApps;
import dev.podbroker.settings.BrokerSettings;
import dev.podbroker.settings.LocalFolders;
import dev.podbroker.settings.SettingsException;
import dev.podbroker.store.Revision;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** What {@code revisions} and {@code rollback} share: which app is meant, and where it is. */
abstract class HistoryCommand implements Runnable {
    @Spec
    @SuppressWarnings("NullAway.Init")
    CommandSpec command;

    @Parameters(index = "0", paramLabel = "APP", description = "The app's name.")
    String name = "";

    @Option(names = "--namespace", paramLabel = "NAME", description = "The broker's. Default: ${DEFAULT-VALUE}.")
    String namespace = BrokerSettings.DEFAULT_NAMESPACE;

    @Option(names = "--local", description = "An app of local mode. --apps and --data imply it.")
    boolean local;

    @Option(names = "--apps", paramLabel = "DIR", description = "As for local.")
    @Nullable
    Path apps;

    @Option(names = "--data", paramLabel = "DIR", description = "As for local. Default: ~/.pod-broker.")
    @Nullable
    Path data;

    abstract void run(History history, List<Revision> revisions, PrintWriter out);

    @Override
    public void run() {
        if (!AppRules.isName(name)) {
            throw new SettingsException("'" + name + "' is no app's name");
        }
        Path kept = requireNonNullElse(data, LocalFolders.data());
        try (History history = local || apps != null || data != null
                ? LocalHistory.open(
                        name, BuiltInApps.resolve(requireNonNullElse(apps, LocalFolders.apps()), kept), kept)
                : ClusterHistory.open(name, namespace)) {
            List<Revision> revisions = history.revisions();
            if (revisions.isEmpty()) {
                throw new SettingsException(name + " has no revisions. A broker records them while it runs");
            }
            PrintWriter out = command.commandLine().getOut();
            run(history, revisions, out);
            out.flush();
        }
    }
}

package dev.podbroker.cli;

import dev.podbroker.catalog.App;
import dev.podbroker.catalog.AppRules;
import dev.podbroker.catalog.Problem;
import dev.podbroker.catalog.Snapshots;
import dev.podbroker.crds.AppSpec;
import dev.podbroker.settings.SettingsException;
import dev.podbroker.store.Revision;
import java.io.PrintWriter;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "rollback", description = "Makes an app run an earlier revision. No running session is restarted.")
final class RollbackCommand extends HistoryCommand {
    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "REVISION",
            description = "A number or id from 'podbroker revisions'. Default: the one before the current one.")
    @Nullable
    String wanted;

    @Override
    void run(History history, List<Revision> revisions, PrintWriter out) {
        App app = history.app();
        if (app.stored().fault() != null) {
            throw new SettingsException(name + " cannot be read, so its other fields could not be kept: "
                    + app.stored().fault());
        }
        Revision target = choose(revisions, app);
        String label = "revision " + target.number() + " (" + target.id() + ")";
        if (target.id().equals(app.revision())) {
            out.println(name + " is at " + label + " already.");
            return;
        }
        AppSpec restored = Snapshots.restore(app.spec(), target.spec());
        List<String> changes = Snapshots.differences(app.spec(), restored);
        if (changes.isEmpty()) {
            out.println("Nothing changed: " + label + " differs only in home.size, which a rollback leaves as it is.");
            return;
        }
        List<Problem> problems = AppRules.check(name, restored);
        if (!problems.isEmpty()) {
            throw new SettingsException(label + " does not fit the rest of " + name + " as it is now: "
                    + Problem.summarise("InvalidApp", problems).message());
        }
        String remark = history.change(restored);
        out.println("Rolled " + name + " back to " + label + ", changing " + String.join(", ", changes) + ".");
        out.println("Running sessions take it at their next start.");
        out.println(remark);
    }

    private Revision choose(List<Revision> revisions, App app) {
        if (wanted == null) {
            return revisions.stream()
                    .filter(revision -> !revision.id().equals(app.revision()))
                    .max(Comparator.comparing(Revision::number))
                    .orElseThrow(() -> new SettingsException(name + " has no earlier revision"));
        }
        return revisions.stream()
                .filter(revision -> revision.id().equals(wanted)
                        || Long.toString(revision.number()).equals(wanted))
                .findFirst()
                .orElseThrow(() -> new SettingsException(name + " has no revision " + wanted + ", only "
                        + revisions.stream().map(Revision::number).toList()));
    }
}

package dev.podbroker.cli;

import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Snapshots;
import dev.podbroker.store.Revision;
import java.io.PrintWriter;
import java.util.List;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;

@Command(name = "revisions", description = "Lists the revisions of an app that rollback can go back to.")
final class RevisionsCommand extends HistoryCommand {
    private static final String ROW = "%-8s %-10s  %-20s  %s%n";

    @Override
    void run(History history, List<Revision> revisions, PrintWriter out) {
        App app = history.app();
        out.printf(ROW, "REVISION", "ID", "FIRST SEEN", "DIFFERS FROM THE APP IN");
        for (Revision revision : revisions) {
            List<String> fields = Snapshots.differences(app.spec(), Snapshots.restore(app.spec(), revision.spec()));
            String differences = fields.stream()
                    .map(field -> field.equals("defaultTag") && revision.spec().defaultTag != null
                            ? field + " (" + revision.spec().defaultTag + ")"
                            : field)
                    .collect(Collectors.joining(", "));
            out.printf(
                    ROW,
                    revision.number(),
                    revision.id(),
                    revision.createdAt(),
                    revision.id().equals(app.revision())
                            ? "nothing: it is the current one"
                            : fields.isEmpty() ? "nothing that a rollback changes" : differences);
        }
    }
}

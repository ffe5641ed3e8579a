package dev.podbroker.cli;

import dev.podbroker.appfile.AppDocument;
import dev.podbroker.appfile.AppFile;
import dev.podbroker.appfile.SpecEditor;
import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Snapshots;
import dev.podbroker.crds.AppSpec;
import dev.podbroker.local.FileFaults;
import dev.podbroker.local.FileRevisions;
import dev.podbroker.settings.SettingsException;
import dev.podbroker.store.Revision;
import dev.podbroker.store.StoreException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** An app of local mode. Its file is the only truth about it, so going back edits the file. */
record LocalHistory(AppDocument document, Path data) implements History {
    static History open(String name, Path apps, Path data) {
        List<AppDocument> found;
        try {
            found = AppFile.filesUnder(apps).stream()
                    .filter(file -> !file.toAbsolutePath()
                            .startsWith(data.toAbsolutePath().resolve("homes")))
                    .flatMap(file -> AppFile.read(file).apps().stream())
                    .filter(app -> app.name().equals(name))
                    .toList();
        } catch (IOException e) {
            throw new SettingsException("the apps folder " + apps + " cannot be read; name another with --apps");
        }
        if (found.size() != 1) {
            throw new SettingsException(
                    found.isEmpty()
                            ? "no file under " + apps + " holds an app named " + name + " that can be read"
                            : "several files hold an app named " + name + ": "
                                    + found.stream().map(AppDocument::file).toList());
        }
        return new LocalHistory(found.get(0), data);
    }

    @Override
    public App app() {
        return new App(document.stored(), null);
    }

    @Override
    public List<Revision> revisions() {
        return new FileRevisions(data).of(document.name());
    }

    @Override
    public String change(AppSpec spec) {
        try {
            return SpecEditor.write(document, spec)
                    .map(backup -> "Edited " + document.file() + ". Its former text is in " + backup + ".")
                    .orElseThrow(() -> byHand(spec));
        } catch (IOException e) {
            throw new StoreException(document.file() + " cannot be edited: " + FileFaults.describe(e), e);
        }
    }

    private StoreException byHand(AppSpec spec) {
        List<String> fields = Snapshots.differences(app().spec(), spec);
        return new StoreException(
                document.file() + " is not plain block YAML in UTF-8, so it was left as it is. In its spec, remove "
                        + String.join(", ", fields) + ", and add:\n" + SpecEditor.yaml(spec, fields),
                null);
    }
}

package dev.podbroker.local;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.podbroker.appfile.AppDocument;
import dev.podbroker.catalog.Cause;
import dev.podbroker.catalog.Refusal;
import dev.podbroker.catalog.RefusedException;
import dev.podbroker.editor.AppSource;
import dev.podbroker.editor.AppSources;
import dev.podbroker.editor.Manager;
import dev.podbroker.store.Digests;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Optional;

/** Apps' text in local mode: the app's own document in its file, comments and all. */
final class FileSources implements AppSources {
    private final AppShelf apps;
    private final Path root;
    private final boolean builtIn;

    FileSources(AppShelf apps, Path root, boolean builtIn) {
        this.apps = apps;
        this.root = root;
        this.builtIn = builtIn;
    }

    @Override
    public synchronized AppSource read(String name) {
        Path file = fileOf(name);
        return sourceOf(name, file, textOf(file));
    }

    @Override
    public synchronized AppSource create(AppDocument app, String yaml) {
        if (apps.fetch(app.name()).isPresent()) {
            throw AppSources.taken(app.name());
        }
        whyUnwritable(root).ifPresent(cause -> {
            throw AppSources.conflict(cause);
        });
        Path file = root.resolve(app.name() + ".yaml");
        if (!Files.notExists(file, LinkOption.NOFOLLOW_LINKS)) {
            throw AppSources.conflict(new Cause(
                    "FileExists", file + " exists and holds something else. Move it, or choose another name."));
        }
        return write(app.name(), file, new Excerpt("", "", "").with(yaml));
    }

    @Override
    public synchronized AppSource replace(AppDocument app, String yaml, String version) {
        Path file = fileOf(app.name());
        String text = textOf(file);
        sourceOf(app.name(), file, text).requireReplaceable(version);
        return write(
                app.name(), file, Excerpt.of(text, app.name()).orElseThrow().with(yaml));
    }

    private Path fileOf(String name) {
        apps.settle();
        return apps.fileOf(name).orElseThrow(() -> new RefusedException(Refusal.noSuchApp(name)));
    }

    private AppSource sourceOf(String name, Path file, String text) {
        Optional<Excerpt> excerpt = Excerpt.of(text, name);
        Optional<Cause> readOnly = excerpt.isEmpty()
                ? Optional.of(new Cause(
                        "SharedDocument",
                        name + " has no readable YAML document to itself in " + file + ". Edit that file instead."))
                : excerpt.flatMap(Excerpt::app)
                        .flatMap(app -> Manager.of(app.stored().metadata()))
                        .map(Manager::cause)
                        .or(() -> whyUnwritable(file));
        String yaml = excerpt.map(Excerpt::document).orElse(text).replace("\r\n", "\n");
        return new AppSource(name, yaml, Digests.sha256(yaml), file.toString(), readOnly.orElse(null));
    }

    /** Writes through a link, and leaves a file's permissions as they were. */
    private AppSource write(String name, Path file, String text) {
        try {
            if (Files.exists(file)) {
                DurableFiles.write(file.toRealPath(), text.getBytes(UTF_8), Files.getPosixFilePermissions(file));
            } else {
                DurableFiles.write(file, text.getBytes(UTF_8), PosixFilePermissions.fromString("rw-r--r--"));
            }
        } catch (IOException e) {
            throw AppSources.conflict(new Cause("CannotWrite", file + " cannot be written: " + FileFaults.describe(e)));
        }
        apps.settle();
        return sourceOf(name, file, text);
    }

    private Optional<Cause> whyUnwritable(Path path) {
        if (builtIn) {
            return Optional.of(new Cause(
                    "BuiltInApps",
                    "This broker runs its built-in apps, which an upgrade replaces. Copy " + root
                            + " to a folder of your own, and name that with --apps."));
        }
        try {
            Path real = path.toRealPath();
            for (Path needed :
                    Files.isDirectory(real) ? List.of(real) : List.of(real, requireNonNull(real.getParent()))) {
                // Root may write anything, and is held to the permissions all the same.
                if (!Files.isWritable(needed)
                        || !PosixFilePermissions.toString(Files.getPosixFilePermissions(needed))
                                .contains("w")) {
                    return Optional.of(new Cause(
                            "ReadOnly",
                            needed + " is read-only. Make it writable, or name another folder with --apps."));
                }
            }
            return Optional.empty();
        } catch (IOException e) {
            return Optional.of(new Cause("ReadOnly", path + " cannot be written: " + FileFaults.describe(e)));
        }
    }

    private static String textOf(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw AppSources.conflict(new Cause("CannotRead", file + " cannot be read: " + FileFaults.describe(e)));
        }
    }
}

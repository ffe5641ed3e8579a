package dev.podbroker.local;

import dev.podbroker.crds.AppSpec;
import dev.podbroker.crds.AppStatus;
import dev.podbroker.session.Session;
import dev.podbroker.store.Json;
import dev.podbroker.store.Revision;
import dev.podbroker.store.Revisions;
import dev.podbroker.store.StoreException;
import dev.podbroker.store.Stored;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.node.ObjectNode;

/** Revisions as files, {@code APP/ID.json}. Reading takes no lock, so a command can do it while the broker runs. */
public final class FileRevisions implements Revisions {
    private static final Logger log = LoggerFactory.getLogger(FileRevisions.class);
    private static final String SUFFIX = ".json";

    private final Path root;

    /** Those of the broker whose data folder this is. */
    public FileRevisions(Path dataFolder) {
        this.root = dataFolder.resolve(DataFolder.REVISIONS);
    }

    @Override
    public List<Revision> of(String app) {
        List<Revision> revisions = new ArrayList<>();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(root.resolve(app), "*" + SUFFIX)) {
            files.forEach(file -> read(file).ifPresent(revisions::add));
        } catch (NoSuchFileException e) {
            return List.of();
        } catch (IOException e) {
            throw failure(app, "read", e);
        }
        revisions.sort(Comparator.comparing(Revision::number));
        return revisions;
    }

    @Override
    public synchronized void save(Stored<AppSpec, AppStatus> app, Revision revision) {
        Path file = fileOf(app.name(), revision);
        Optional<Revision> known = Files.exists(file) ? read(file) : Optional.empty();
        if (known.filter(old -> old.number() == revision.number()).isPresent()) {
            return;
        }
        ObjectNode json = Json.object()
                .put("number", revision.number())
                .put("createdAt", known.orElse(revision).createdAt().toString())
                .set("spec", Json.tree(known.orElse(revision).spec()));
        try {
            Files.createDirectories(root.resolve(app.name()));
            DurableFiles.write(file, json.toPrettyString() + "\n");
        } catch (IOException e) {
            throw failure(app.name(), "written", e);
        }
    }

    @Override
    public void delete(String app, Revision revision) {
        try {
            Files.deleteIfExists(fileOf(app, revision));
        } catch (IOException e) {
            throw failure(app, "pruned", e);
        }
    }

    private Path fileOf(String app, Revision revision) {
        return root.resolve(app).resolve(revision.id() + SUFFIX);
    }

    private static Optional<Revision> read(Path file) {
        ObjectNode json = ResourceFile.read(file).json();
        String name = String.valueOf(file.getFileName());
        AppSpec spec = Stored.read(new ObjectMeta(), json.get("spec"), null, AppSpec.class, Void.class)
                .spec();
        Optional<Instant> createdAt = Session.parseTime(json.path("createdAt").asString(""));
        if (spec == null || createdAt.isEmpty() || !json.path("number").isIntegralNumber()) {
            log.warn("{} holds no revision, and is ignored", file);
            return Optional.empty();
        }
        String id = name.substring(0, name.length() - SUFFIX.length());
        return Optional.of(new Revision(id, json.path("number").asLong(0), createdAt.get(), spec));
    }

    private static StoreException failure(String app, String done, IOException cause) {
        return new StoreException(
                "The revisions of " + app + " cannot be " + done + ": " + FileFaults.describe(cause), cause);
    }
}

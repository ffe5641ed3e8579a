package dev.podbroker.local;

import dev.podbroker.store.Json;
import dev.podbroker.store.Shelf;
import dev.podbroker.store.StaleWriteException;
import dev.podbroker.store.StoreException;
import dev.podbroker.store.Stored;
import dev.podbroker.store.Subscription;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.CustomResource;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Collection;
import java.util.Optional;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Sessions or users, kept as files that are shaped like the Kubernetes resources. */
final class FileShelf<P, S> implements Shelf<P, S> {
    private final Class<? extends CustomResource<P, S>> kind;
    private final Class<P> specType;
    private final Clock clock;

    /** Also the lock, which makes a read and the write that rests on it one step. */
    private final ResourceFolder<P, S> folder;

    private boolean closed;

    FileShelf(
            Path folder,
            Class<? extends CustomResource<P, S>> kind,
            Class<P> specType,
            Class<S> statusType,
            Clock clock) {
        this.kind = kind;
        this.specType = specType;
        this.clock = clock;
        this.folder = new ResourceFolder<>(folder, specType, statusType, clock);
    }

    @Override
    public Optional<Stored<P, S>> get(String name) {
        return folder.get(name);
    }

    @Override
    public Collection<Stored<P, S>> list() {
        return folder.list();
    }

    @Override
    public Subscription watch(Consumer<String> changedName) {
        return folder.watch(changedName);
    }

    @Override
    public Optional<Stored<P, S>> fetch(String name) {
        return ResourceFolder.isName(name) ? folder.reload(name).map(ResourceFolder.Entry::stored) : Optional.empty();
    }

    @Override
    public Stored<P, S> create(String name, P spec) {
        ObjectNode json =
                Json.object().put("apiVersion", HasMetadata.getApiVersion(kind)).put("kind", HasMetadata.getKind(kind));
        Metadata.complete(json.putObject("metadata"), name, clock);
        json.set("spec", Json.tree(spec));
        synchronized (folder) {
            if (readForWrite(name).isPresent()) {
                throw new StaleWriteException(name);
            }
            return folder.write(name, json);
        }
    }

    @Override
    public Stored<P, S> updateSpec(Stored<P, S> seen, Consumer<P> edit) {
        return update(seen, json -> {
            if (seen.fault() != null) {
                throw unusable(seen.name(), seen.fault());
            }
            P spec = Json.convert(json.path("spec"), specType);
            JsonNode before = Json.tree(spec);
            edit.accept(spec);
            json.set("spec", ResourceFile.patched(json.path("spec"), before, Json.tree(spec)));
        });
    }

    @Override
    public Stored<P, S> updateStatus(Stored<P, S> seen, S status) {
        JsonNode before = Json.tree(seen.status());
        return update(
                seen, json -> json.set("status", ResourceFile.patched(json.path("status"), before, Json.tree(status))));
    }

    @Override
    public Stored<P, S> annotate(Stored<P, S> seen, String key, String value) {
        return update(
                seen,
                json -> json.withObjectProperty("metadata")
                        .withObjectProperty("annotations")
                        .put(key, value));
    }

    @Override
    public void delete(Stored<P, S> seen) {
        synchronized (folder) {
            folder.delete(unchanged(seen).stored().name());
        }
    }

    void refresh() throws IOException {
        folder.refresh();
    }

    /** Refuses writes from now on, since another broker may take the folder. */
    void close() {
        synchronized (folder) {
            closed = true;
        }
    }

    private Stored<P, S> update(Stored<P, S> seen, Consumer<ObjectNode> edit) {
        synchronized (folder) {
            ResourceFolder.Entry<P, S> current = unchanged(seen);
            ObjectNode json = current.json().deepCopy();
            edit.accept(json);
            if (json.equals(current.json())) {
                return current.stored();
            }
            boolean specChanged = ResourceFile.specsDiffer(current.json(), json);
            Metadata.succeed(
                    json.withObjectProperty("metadata"), current.stored().metadata(), specChanged);
            return folder.write(seen.name(), json);
        }
    }

    private ResourceFolder.Entry<P, S> unchanged(Stored<P, S> seen) {
        return readForWrite(seen.name())
                .filter(entry -> Metadata.sameVersion(entry.stored(), seen))
                .orElseThrow(() -> new StaleWriteException(seen.name()));
    }

    /** Looks at the file itself, so that no write replaces something that was put there by hand. */
    private Optional<ResourceFolder.Entry<P, S>> readForWrite(String name) {
        if (closed) {
            throw new StoreException("The broker is shutting down", null);
        }
        if (!ResourceFolder.isName(name)) {
            throw new StoreException("'" + name + "' is no valid name for a " + HasMetadata.getKind(kind), null);
        }
        Optional<ResourceFolder.Entry<P, S>> entry = folder.reload(name);
        String damage = entry.map(found -> found.file().damage()).orElse(null);
        if (damage != null) {
            throw unusable(name, damage);
        }
        return entry;
    }

    private StoreException unusable(String name, String why) {
        return new StoreException(folder.fileOf(name) + " cannot be read (" + why + "). Repair or remove it.", null);
    }
}

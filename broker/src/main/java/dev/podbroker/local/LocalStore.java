package dev.podbroker.local;

import dev.podbroker.crds.AppSpec;
import dev.podbroker.crds.AppStatus;
import dev.podbroker.crds.BrokerAppUserConfig;
import dev.podbroker.crds.BrokerUser;
import dev.podbroker.crds.SessionSpec;
import dev.podbroker.crds.SessionStatus;
import dev.podbroker.crds.UserSpec;
import dev.podbroker.store.Revisions;
import dev.podbroker.store.Shelf;
import dev.podbroker.store.Store;
import dev.podbroker.store.Subscription;
import dev.podbroker.store.UsageRecords;
import java.io.IOException;
import java.time.Clock;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Apps from the apps folder; sessions and users from the data folder. */
final class LocalStore implements Store {
    private final AppShelf apps;
    private final FileShelf<SessionSpec, SessionStatus> sessions;
    private final FileShelf<UserSpec, Void> users;
    private final Revisions revisions;
    private final FileUsage usage;
    private volatile boolean synced;

    LocalStore(AppShelf apps, DataFolder data, Clock clock) {
        this.apps = apps;
        this.usage = new FileUsage(data.usage());
        this.revisions = data.revisions();
        this.sessions = new FileShelf<>(
                data.sessions(), BrokerAppUserConfig.class, SessionSpec.class, SessionStatus.class, clock);
        this.users = new FileShelf<>(data.users(), BrokerUser.class, UserSpec.class, Void.class, clock);
    }

    @Override
    public Shelf<AppSpec, AppStatus> apps() {
        return apps;
    }

    @Override
    public Shelf<SessionSpec, SessionStatus> sessions() {
        return sessions;
    }

    @Override
    public Shelf<UserSpec, Void> users() {
        return users;
    }

    @Override
    public UsageRecords usage() {
        return usage;
    }

    @Override
    public Revisions revisions() {
        return revisions;
    }

    @Override
    public Optional<Map<String, String>> configMap(String name) {
        return apps.configMap(name);
    }

    @Override
    public Subscription watchConfigMaps(Consumer<String> changedName) {
        return apps.watchConfigMaps(changedName);
    }

    @Override
    public boolean synced() {
        return synced;
    }

    /** Takes in what has changed on disk. Blocks. */
    void refresh() throws IOException {
        if (synced) {
            apps.refresh();
        } else {
            apps.settle();
            usage.load();
        }
        users.refresh();
        sessions.refresh();
        synced = true;
    }

    void close() {
        sessions.close();
        users.close();
        usage.close();
    }
}

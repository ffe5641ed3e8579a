package dev.podbroker.local;

import dev.podbroker.banner.Billboard;
import dev.podbroker.editor.AppSources;
import dev.podbroker.homes.HomeStock;
import dev.podbroker.identity.KeySource;
import dev.podbroker.identity.Keys;
import dev.podbroker.logs.LogSource;
import dev.podbroker.session.Backend;
import dev.podbroker.session.Instances;
import dev.podbroker.session.Notices;
import dev.podbroker.session.Workloads;
import dev.podbroker.settings.SettingsException;
import dev.podbroker.settings.TurnSettings;
import dev.podbroker.store.Store;
import dev.podbroker.store.Subscription;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the broker's resources in folders, and runs its instances as child processes. It isolates nothing. */
public final class LocalBackend implements Backend {
    private static final Logger log = LoggerFactory.getLogger(LocalBackend.class);
    private static final Duration POLL_INTERVAL = Duration.ofMillis(250);

    /** The time between SIGTERM and SIGKILL. */
    private static final Duration STOP_GRACE = Duration.ofSeconds(10);

    private final DataFolder data;
    private final Keys keys;
    private final LocalStore store;
    private final AppSources sources;
    private final Billboard billboard;
    private final Processes processes;
    private final LocalEvents events;
    private final ProcessLogs logs;
    private final Pulse pulse;
    private final FolderStock homeStock;
    private final CompletableFuture<Void> ready = new CompletableFuture<>();
    private final List<Campaign> campaigns = new CopyOnWriteArrayList<>();
    private final ScheduledExecutorService poller = Executors.newSingleThreadScheduledExecutor(daemons("local-files"));
    private boolean started;
    private boolean closed;
    private @Nullable String lastFault;

    /**
     * Takes the data folder for this broker, creating it if need be.
     *
     * @param podApi the URL of the broker's port for instances, which is asked for at each start
     * @throws SettingsException if either folder cannot be used
     */
    public LocalBackend(Path appsFolder, Path dataFolder, TurnSettings turn, Supplier<String> podApi, Clock clock) {
        this(appsFolder, dataFolder, turn, podApi, clock, System.getenv(), STOP_GRACE);
    }

    LocalBackend(
            Path appsFolder,
            Path dataFolder,
            TurnSettings turn,
            Supplier<String> podApi,
            Clock clock,
            Map<String, String> environment,
            Duration stopGrace) {
        Path appsRoot = AppsFolder.checked(appsFolder);
        this.data = DataFolder.open(dataFolder);
        try {
            this.keys = data.keys();
        } catch (SettingsException e) {
            data.close();
            throw e;
        }
        AppShelf apps = new AppShelf(new AppsFolder(appsRoot, data.homes(), error -> log.error("{}", error)), clock);
        this.store = new LocalStore(apps, data, clock);
        this.pulse = new Pulse(data.usage().resolve("pulse"), clock);
        this.sources = new FileSources(apps, appsRoot, data.isBuiltIn(appsRoot));
        this.billboard = new FileBillboard(data.banner());
        // Two threads for each instance, which end with it.
        Executor threads = task -> daemons("local-process").newThread(task).start();
        this.processes = new Processes(data, apps::folderOf, environment, turn, podApi, stopGrace, clock, threads);
        this.events = new LocalEvents(clock);
        this.logs = new ProcessLogs(data, processes::outputOf, () -> keys, events);
        this.homeStock = new FolderStock(data, processes.homes(), clock);
        processes.beforeGone(logs::save);
    }

    public HomeStock homeStock() {
        return homeStock;
    }

    public LogSource logs() {
        return logs;
    }

    @Override
    public Notices notices(Clock clock) {
        return events;
    }

    @Override
    public Store store() {
        return store;
    }

    @Override
    public Instances instances() {
        return processes;
    }

    @Override
    public Workloads workloads() {
        return processes;
    }

    @Override
    public Optional<Instant> instancesEndedAt() {
        return pulse.beforeThisRun();
    }

    @Override
    public AppSources sources() {
        return sources;
    }

    @Override
    public Billboard billboard() {
        return billboard;
    }

    @Override
    public KeySource keys() {
        return () -> keys;
    }

    @Override
    public synchronized void start() {
        if (!started && !closed) {
            started = true;
            var unused = poller.scheduleWithFixedDelay(this::poll, 0, POLL_INTERVAL.toMillis(), TimeUnit.MILLISECONDS);
        }
    }

    @Override
    public CompletableFuture<Void> ready() {
        return ready;
    }

    /** The lock on the data folder has settled the election already. */
    @Override
    public Subscription campaign(Supplier<Subscription> lead) {
        Campaign campaign = new Campaign(lead);
        campaigns.add(campaign);
        var unused = ready.thenRun(campaign::win);
        return () -> {
            campaigns.remove(campaign);
            campaign.close();
        };
    }

    /** Returns when every process has ended. The controller goes first, so that it takes none of that for news. */
    @Override
    public synchronized void close() {
        if (closed) {
            return;
        }
        closed = true;
        poller.shutdown();
        try {
            campaigns.forEach(Campaign::close);
        } finally {
            processes.close();
            pulse.stop();
            store.close();
            data.close();
        }
    }

    private void poll() {
        try {
            if (!processes.synced()) {
                processes.endLeftovers();
            }
            processes.renewTurnFiles();
            store.refresh();
            pulse.beatIfDue();
            lastFault = null;
            if (!poller.isShutdown()) {
                ready.complete(null);
            }
        } catch (IOException | RuntimeException e) {
            String fault = FileFaults.describe(e);
            if (!fault.equals(lastFault) && !poller.isShutdown()) {
                log.error("Cannot read local mode's files, and will keep trying: {}", fault, e);
            }
            lastFault = fault;
        }
    }

    private static ThreadFactory daemons(String name) {
        return task -> {
            Thread thread = new Thread(task, name);
            thread.setDaemon(true);
            return thread;
        };
    }
}

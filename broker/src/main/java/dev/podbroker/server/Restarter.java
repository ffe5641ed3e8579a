package dev.podbroker.server;

import dev.podbroker.session.RestartTurns;
import dev.podbroker.work.FileChanges;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Says when the process should exit for {@code --terminate-on-files}: a file has changed, and it is this replica's turn. */
public final class Restarter implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(Restarter.class);
    private static final long LOOK_EVERY_MILLIS = 1000;

    private final FileChanges files;
    private final RestartTurns turns;
    private final BooleanSupplier ready;
    private final CompletableFuture<Void> due = new CompletableFuture<>();
    private final ScheduledExecutorService poller =
            Executors.newSingleThreadScheduledExecutor(new DefaultThreadFactory("restarter", true));
    private volatile boolean pending;
    private boolean givenBack;
    private String lastSaid = "";

    Restarter(FileChanges files, RestartTurns turns, BooleanSupplier ready) {
        this.files = files;
        this.turns = turns;
        this.ready = ready;
    }

    /** Completes when the process should drain and exit. */
    public CompletionStage<Void> due() {
        return due;
    }

    @Override
    public void close() {
        poller.shutdown();
    }

    /** Whether a file has changed. */
    boolean pending() {
        return pending;
    }

    void start() {
        var unused = poller.scheduleWithFixedDelay(this::look, 0, LOOK_EVERY_MILLIS, TimeUnit.MILLISECONDS);
    }

    void look() {
        if (due.isDone()) {
            return;
        }
        List<Path> changed = files.look();
        pending = !changed.isEmpty();
        try {
            if (pending) {
                // One that is not ready needs no turn: it is leaving anyway, or the change may be what mends it.
                Optional<String> obstacle = ready.getAsBoolean() ? turns.take() : Optional.empty();
                if (obstacle.isPresent()) {
                    sayOnce(changed + " changed. The restart waits, since " + obstacle.get());
                } else {
                    log.info("{} changed. Exiting, to be restarted", changed);
                    due.complete(null);
                }
            } else if (!givenBack && ready.getAsBoolean()) {
                turns.giveBack();
                givenBack = true;
            }
        } catch (RuntimeException e) {
            sayOnce("Cannot take turns to restart, and serves on meanwhile: " + e.getMessage());
        }
    }

    private void sayOnce(String message) {
        if (!message.equals(lastSaid)) {
            log.warn("{}", message);
        }
        lastSaid = message;
    }
}

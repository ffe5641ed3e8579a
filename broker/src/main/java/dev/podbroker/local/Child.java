package dev.podbroker.local;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One instance's program, watched from its start until the last of its processes has ended. */
final class Child {
    private static final Logger log = LoggerFactory.getLogger(Child.class);
    private static final Duration LOOK_INTERVAL = Duration.ofSeconds(1);

    /**
     * How long an exit is held back. Ctrl-C reaches the broker and its children at once, and a child may be the quicker.
     * The wait also lets its last output arrive.
     */
    private static final Duration EXIT_DELAY = Duration.ofMillis(400);

    private final String uid;
    private final Process process;
    private final OutputLog output;
    private final ProcessRecords records;
    private final ProcessTree tree;
    private final CountDownLatch stopAsked = new CountDownLatch(1);
    private final CountDownLatch over = new CountDownLatch(1);
    private Set<ProcessHandle> recorded = Set.of();

    /** How a program ended of its own accord. */
    record Exit(int code, String lastLines) {}

    private Child(String uid, Process process, OutputLog output, ProcessRecords records) {
        this.uid = uid;
        this.process = process;
        this.output = output;
        this.records = records;
        this.tree = new ProcessTree(uid, ProcessTable.startOf(process.toHandle()), List.of(process.toHandle()));
    }

    /** The record comes first, so that there is no moment at which killing the broker strands the program. */
    static Child start(String uid, ProcessBuilder builder, Path logFile, ProcessRecords records) throws IOException {
        builder.environment().put(ProcessTree.MARK, uid);
        records.save(uid, List.of());
        try {
            return new Child(uid, builder.start(), new OutputLog(logFile), records);
        } catch (IOException e) {
            records.forget(uid);
            throw e;
        }
    }

    /** Returns at once. The result completes when no process is left. A program that runs is stopped after its hooks. */
    CompletableFuture<Void> supervise(Consumer<Exit> exited, Runnable hooks, Duration grace, Executor threads) {
        CompletableFuture<Void> copying =
                CompletableFuture.runAsync(() -> output.copy(process.getInputStream()), threads);
        var unused = process.onExit().thenRun(over::countDown);
        return CompletableFuture.runAsync(
                () -> {
                    try {
                        do {
                            record(tree.look());
                        } while (!reached(over, LOOK_INTERVAL) && process.isAlive());
                        if (!reached(stopAsked, EXIT_DELAY)) {
                            exited.accept(new Exit(process.exitValue(), output.lastLines()));
                        } else if (process.isAlive()) {
                            hooks.run();
                        }
                    } finally {
                        if (tree.end(grace)) {
                            records.forget(uid);
                        }
                        copying.completeOnTimeout(null, EXIT_DELAY.toMillis(), TimeUnit.MILLISECONDS)
                                .join();
                        output.close();
                    }
                },
                threads);
    }

    OutputLog output() {
        return output;
    }

    void stop() {
        stopAsked.countDown();
        over.countDown();
    }

    private void record(Set<ProcessHandle> processes) {
        if (!recorded.containsAll(processes)) {
            recorded = processes;
            try {
                records.save(uid, processes);
            } catch (IOException e) {
                log.warn("Cannot record the processes {}: {}", processes, FileFaults.describe(e));
            }
        }
    }

    /** An interrupt is taken as a request to stop. */
    private boolean reached(CountDownLatch latch, Duration limit) {
        try {
            return latch.await(limit.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            stop();
            return true;
        }
    }
}

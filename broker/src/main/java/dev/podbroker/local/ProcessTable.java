package dev.podbroker.local;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What {@link ProcessHandle} does not tell about this machine's processes. */
final class ProcessTable {
    private static final Logger log = LoggerFactory.getLogger(ProcessTable.class);
    private static final Path PROC = Path.of("/proc");
    private static final boolean HAS_PROC = Files.exists(PROC.resolve("self/environ"));
    private static final Duration PS_LIMIT = Duration.ofSeconds(5);

    private ProcessTable() {}

    /** A zombie counts as ended, since in a container there may be nobody to reap it. */
    static boolean running(ProcessHandle process) {
        if (!process.isAlive()) {
            return false;
        }
        // A process whose first thread has ended looks like a zombie, but has other threads.
        String status = HAS_PROC ? procFile(process, "status") : "";
        return !(status.contains("\nState:\tZ") && status.contains("\nThreads:\t1\n"));
    }

    static Instant startOf(ProcessHandle process) {
        return process.info().startInstant().orElse(Instant.EPOCH);
    }

    /** The processes, started no earlier than {@code since}, whose environment has this {@code NAME=value}. */
    static List<ProcessHandle> marked(String mark, Instant since) {
        if (!HAS_PROC) {
            return markedByPs(mark);
        }
        return ProcessHandle.allProcesses()
                .filter(process -> !startOf(process).isBefore(since))
                .filter(process -> ("\0" + procFile(process, "environ")).contains("\0" + mark + "\0"))
                .toList();
    }

    /** For macOS, where only ps shows an environment. */
    static List<ProcessHandle> markedByPs(String mark) {
        try {
            Process ps = new ProcessBuilder("ps", "axeww", "-o", "pid=", "-o", "command=")
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
            CompletableFuture.delayedExecutor(PS_LIMIT.toMillis(), TimeUnit.MILLISECONDS)
                    .execute(ps::destroyForcibly);
            try (BufferedReader lines = ps.inputReader(ISO_8859_1)) {
                return lines.lines()
                        .filter(line -> (line + " ").contains(" " + mark + " "))
                        .map(line -> line.strip().split(" ", 2)[0])
                        .filter(pid -> pid.matches("[0-9]{1,18}"))
                        .flatMap(pid -> ProcessHandle.of(Long.parseLong(pid)).stream())
                        .toList();
            }
        } catch (IOException | UncheckedIOException e) {
            log.warn("Cannot look for processes that have lost their parent: {}", e.getMessage());
            return List.of();
        }
    }

    /** Empty if the process has gone, or is another user's. */
    private static String procFile(ProcessHandle process, String name) {
        try {
            return Files.readString(PROC.resolve(Long.toString(process.pid())).resolve(name), ISO_8859_1);
        } catch (IOException e) {
            return "";
        }
    }
}

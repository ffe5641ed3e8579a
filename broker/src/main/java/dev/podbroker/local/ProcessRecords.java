package dev.podbroker.local;

import dev.podbroker.session.Session;
import dev.podbroker.store.Json;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Notes which processes are ours, in one file for each instance, so that a broker that is killed strands none. */
final class ProcessRecords {
    private static final Logger log = LoggerFactory.getLogger(ProcessRecords.class);
    private static final String SUFFIX = ".json";

    /** Start times are derived from the time of boot, which two readers may round differently. */
    private static final Duration START_TOLERANCE = Duration.ofSeconds(1);

    private final Path folder;

    ProcessRecords(Path folder) {
        this.folder = folder;
    }

    void save(String uid, Collection<ProcessHandle> processes) throws IOException {
        ObjectNode json = Json.object().set("broker", describe(ProcessHandle.current()));
        ArrayNode list = json.putArray("processes");
        processes.forEach(process -> list.add(describe(process)));
        Files.createDirectories(folder);
        DurableFiles.write(folder.resolve(uid + SUFFIX), json.toPrettyString() + "\n");
    }

    void forget(String uid) {
        try {
            Files.deleteIfExists(folder.resolve(uid + SUFFIX));
        } catch (IOException e) {
            log.warn("Cannot remove the record of an ended instance: {}", FileFaults.describe(e));
        }
    }

    /** Ends, side by side, what earlier brokers left running. Blocks. */
    void endLeftovers(Duration grace, Executor threads) throws IOException {
        List<CompletableFuture<Void>> endings = new ArrayList<>();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*" + SUFFIX)) {
            files.forEach(file -> endings.add(CompletableFuture.runAsync(() -> endLeftover(file, grace), threads)));
        }
        endings.forEach(CompletableFuture::join);
    }

    private void endLeftover(Path file, Duration grace) {
        String name = file.getFileName().toString();
        String uid = name.substring(0, name.length() - SUFFIX.length());
        JsonNode json = ResourceFile.read(file).json(); // If it is damaged, the mark in its name still finds them.
        if (find(json.path("broker")).isPresent()) {
            return; // This folder is a copy of one that is in use.
        }
        List<ProcessHandle> recorded = json.path("processes")
                .valueStream()
                .flatMap(entry -> find(entry).stream())
                .toList();
        if (!recorded.isEmpty()) {
            log.info("Ending the processes {}, which an earlier broker left behind", recorded);
        }
        if (new ProcessTree(uid, Instant.EPOCH, recorded).end(grace)) {
            forget(uid);
        }
    }

    private static ObjectNode describe(ProcessHandle process) {
        return Json.object()
                .put("pid", process.pid())
                .put("startedAt", ProcessTable.startOf(process).toString());
    }

    /** A pid is used again, so the process must also have started at the recorded time. */
    private static Optional<ProcessHandle> find(JsonNode entry) {
        long pid = entry.path("pid").asLong(0);
        return Session.parseTime(entry.path("startedAt").asString(""))
                .filter(recorded -> pid > 0 && recorded.isAfter(Instant.EPOCH))
                .flatMap(recorded -> ProcessHandle.of(pid)
                        .filter(process -> Duration.between(recorded, ProcessTable.startOf(process))
                                        .abs()
                                        .compareTo(START_TOLERANCE)
                                <= 0))
                .filter(ProcessTable::running);
    }
}

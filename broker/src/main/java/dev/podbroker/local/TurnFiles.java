package dev.podbroker.local;

import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Variables;
import dev.podbroker.session.Instance;
import dev.podbroker.session.TurnCredentials;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The files that hold instances' TURN credentials. They lie outside the homes, and last as long as the instances. */
final class TurnFiles {
    private static final Logger log = LoggerFactory.getLogger(TurnFiles.class);

    private final Path folder;
    private final TurnCredentials turn;
    private final Clock clock;
    private final Map<String, Written> byUid = new HashMap<>();
    private String lastFault = "";

    private record Written(String holder, String text) {}

    TurnFiles(Path folder, TurnCredentials turn, Clock clock) {
        this.folder = folder;
        this.turn = turn;
        this.clock = clock;
    }

    /** Writes the file of an instance that is about to start, and returns the variables that lead to it. */
    synchronized Map<String, String> provide(Instance instance, App app) throws IOException {
        if (!turn.offeredTo(app.spec())) {
            return Map.of();
        }
        write(instance.uid(), new Written(instance.name(), turn.file(instance.name(), clock.instant())));
        return Map.of(Variables.RTC_CONFIG, fileOf(instance.uid()).toString());
    }

    /** Renews the files that are due, and removes all but those of these instances, a killed broker's included. */
    synchronized void keepFor(Collection<Instance> instances) {
        byUid.keySet().retainAll(instances.stream().map(Instance::uid).collect(Collectors.toSet()));
        try {
            for (Map.Entry<String, Written> entry : Map.copyOf(byUid).entrySet()) {
                String holder = entry.getValue().holder();
                Written due = new Written(holder, turn.file(holder, clock.instant()));
                if (!due.equals(entry.getValue())) {
                    write(entry.getKey(), due);
                }
            }
            removeOthers();
            lastFault = "";
        } catch (IOException e) {
            String fault = FileFaults.describe(e);
            if (!fault.equals(lastFault)) {
                log.error("Cannot renew TURN credentials, and will keep trying: {}", fault);
            }
            lastFault = fault;
        }
    }

    private void write(String uid, Written content) throws IOException {
        Files.createDirectories(folder);
        DurableFiles.write(fileOf(uid), content.text());
        byUid.put(uid, content);
    }

    private void removeOthers() throws IOException {
        if (!Files.isDirectory(folder)) {
            return;
        }
        Set<Path> wanted = byUid.keySet().stream().map(this::fileOf).collect(Collectors.toSet());
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*-" + TurnCredentials.FILE_NAME)) {
            for (Path file : files) {
                if (!wanted.contains(file)) {
                    Files.deleteIfExists(file);
                }
            }
        }
    }

    private Path fileOf(String uid) {
        return folder.resolve(uid + "-" + TurnCredentials.FILE_NAME);
    }
}

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/** The broker's calls, as the API server has recorded them. */
final class AuditLog {
    record Call(String verb, String resource, String namespace, String name) {
        boolean reads() {
            return Set.of("get", "list", "watch").contains(verb);
        }

        boolean writesLease() {
            return !reads() && resource.equals("leases");
        }

        /** Watches and Leases go on whatever users do. */
        boolean isWork() {
            return !verb.equals("watch") && !resource.equals("leases");
        }

        boolean writesOther() {
            return !reads() && !writesLease();
        }
    }

    private final Path file;

    AuditLog(Path file) {
        this.file = file;
    }

    long mark() throws IOException {
        return Files.size(file);
    }

    /** A watch counts when it opens, and any other call when it has been answered. */
    List<Call> since(long mark) throws IOException {
        try (RandomAccessFile log = new RandomAccessFile(file.toFile(), "r")) {
            byte[] added = new byte[Math.toIntExact(log.length() - mark)];
            log.seek(mark);
            log.readFully(added);
            return new String(added, ISO_8859_1)
                    .lines()
                    .filter(line -> line.startsWith("{\"kind\":\"Event\"") && line.contains("stageTimestamp"))
                    .filter(line -> field(line, "stage").equals("ResponseStarted")
                            || !field(line, "verb").equals("watch"))
                    .map(AuditLog::read)
                    .toList();
        }
    }

    private static Call read(String line) {
        int start = line.indexOf("\"objectRef\"");
        String object = start < 0 ? "" : line.substring(start, line.indexOf('}', start));
        return new Call(
                field(line, "verb"), field(object, "resource"), field(object, "namespace"), field(object, "name"));
    }

    /** The first text of that name, or an empty one. */
    static String field(String json, String name) {
        String opening = "\"" + name + "\":\"";
        int start = json.indexOf(opening);
        return start < 0 ? "" : json.substring(start + opening.length(), json.indexOf('"', start + opening.length()));
    }
}

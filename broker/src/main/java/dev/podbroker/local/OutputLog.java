package dev.podbroker.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.re2j.Pattern;
import dev.podbroker.logs.Tail;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One run's output. The file begins anew with each run and when it is full; the one before it stays as {@code .1}. */
final class OutputLog {
    static final int LARGEST_FILE = 1024 * 1024;

    /** The last lines must fit into a {@link Cause}, after the sentence that leads them in. */
    private static final int TAIL_BYTES = 2048;

    private static final int TAIL_LINES = 20;
    private static final Pattern TERMINAL_CODES =
            Pattern.compile("\\x1b\\[[0-9;?]*[A-Za-z]|[\\x00-\\x08\\x0b-\\x1f\\x7f]");
    private static final Logger log = LoggerFactory.getLogger(OutputLog.class);

    private final Path file;
    private final ByteBuffer tail = ByteBuffer.allocate(TAIL_BYTES);
    private @Nullable OutputStream out;
    private long size;

    /** How many of this run's bytes came before the file, and before the one that stays as {@code .1}. */
    private long fileStart;

    private long earlierStart;

    OutputLog(Path file) {
        this.file = file;
        try {
            beginFile();
        } catch (IOException e) {
            giveUp(e);
        }
    }

    /** Reads to the end even if the file cannot be written, since a program stalls when nobody reads its output. */
    void copy(InputStream output) {
        byte[] buffer = new byte[8192];
        try (output) {
            for (int count = output.read(buffer); count >= 0; count = output.read(buffer)) {
                append(buffer, count);
            }
        } catch (IOException e) {
            log.debug("The output for {} broke off", file, e);
        }
    }

    synchronized String lastLines() {
        List<String> lines = new String(tail.array(), 0, tail.position(), UTF_8)
                .lines()
                .map(line -> TERMINAL_CODES.matcher(line).replaceAll(""))
                .filter(line -> !line.isBlank())
                .toList();
        return String.join("\n", lines.subList(Math.max(0, lines.size() - TAIL_LINES), lines.size()));
    }

    /**
     * Passes on the lines that end after a number of this run's bytes. One that is still being written is held back.
     *
     * @return whether some of them are no longer kept
     */
    boolean read(long after, Tail into) throws IOException {
        ByteArrayOutputStream kept = new ByteArrayOutputStream();
        long first;
        boolean complete;
        synchronized (this) {
            first = Math.max(after, earlierStart);
            complete = out == null;
            if (first < fileStart) {
                copy(earlier(), first - earlierStart, kept);
            }
            copy(file, Math.max(0, first - fileStart), kept);
        }
        byte[] bytes = kept.toByteArray();
        boolean cut = first > after;
        int start = 0;
        for (int i = 0; i < bytes.length; i++) {
            boolean ends = bytes[i] == '\n';
            if (ends || (complete && i == bytes.length - 1)) {
                // What is left of a line that was cut could be half a secret.
                if (start > 0 || !cut) {
                    into.add(first + i + 1, new String(bytes, start, i - start + (ends ? 0 : 1), UTF_8));
                }
                start = i + 1;
            }
        }
        return cut;
    }

    private static void copy(Path from, long skipped, OutputStream to) throws IOException {
        try (InputStream in = Files.newInputStream(from)) {
            in.skipNBytes(Math.min(skipped, Files.size(from)));
            in.transferTo(to);
        }
    }

    private Path earlier() {
        return file.resolveSibling(file.getFileName() + ".1");
    }

    synchronized void close() {
        try {
            if (out != null) {
                out.close();
            }
        } catch (IOException e) {
            log.warn("{} may be incomplete: {}", file, FileFaults.describe(e));
        }
        out = null;
    }

    private synchronized void append(byte[] bytes, int count) {
        int kept = Math.min(count, TAIL_BYTES);
        if (kept > tail.remaining()) {
            int dropped = kept - tail.remaining();
            tail.flip().position(dropped).compact();
        }
        tail.put(bytes, count - kept, kept);
        try {
            if (out != null && size + count > LARGEST_FILE) {
                beginFile();
            }
            if (out != null) {
                out.write(bytes, 0, count);
                size += count;
            }
        } catch (IOException e) {
            giveUp(e);
        }
    }

    private void beginFile() throws IOException {
        close();
        if (Files.isRegularFile(file)) {
            Files.move(file, earlier(), StandardCopyOption.REPLACE_EXISTING);
        }
        Files.createDirectories(file.getParent());
        out = Files.newOutputStream(file);
        earlierStart = fileStart;
        fileStart += size;
        size = 0;
    }

    private void giveUp(IOException failure) {
        log.warn("The rest of this run's output is not saved in {}: {}", file, FileFaults.describe(failure));
        close();
    }
}

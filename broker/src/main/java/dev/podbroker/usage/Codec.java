package dev.podbroker.usage;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.podbroker.store.Json;
import dev.podbroker.store.StoreException;
import dev.podbroker.store.UsageRecords;
import dev.podbroker.store.UsageRecords.RecordKey;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.core.JacksonException;

/** The stored form of records: JSON, in gzip. Every later release must read this format. */
public final class Codec {
    static final int FORMAT = 1;

    private static final Logger log = LoggerFactory.getLogger(Codec.class);

    /** Bounds the memory that reading one record takes. */
    private static final int LONGEST_TEXT = 16 * 1024 * 1024;

    /** A record that is damaged, or is a later release's. It is never overwritten. */
    static final class UnreadableException extends StoreException {
        UnreadableException(RecordKey key, String why) {
            super("The usage record " + key.name() + " cannot be read: " + why + ".", null);
        }
    }

    record Header(int format) {}

    record Month(int format, List<Row> rows) {
        Month {
            rows = List.copyOf(rows);
        }
    }

    private Codec() {}

    /** An open record as a backup holds it: its meters stop at this time. One that cannot be read is kept as it is. */
    public static byte[] endingBy(byte[] openRecord, Instant time) {
        try {
            return zip(Json.text(book(RecordKey.open(0), openRecord).endingBy(time))
                    .getBytes(UTF_8));
        } catch (UnreadableException e) {
            return openRecord;
        }
    }

    static Book book(RecordKey key, byte[] content) {
        return read(key, content, Book.class);
    }

    static List<Row> month(RecordKey key, byte[] content) {
        return read(key, content, Month.class).rows();
    }

    static byte[] ofBook(RecordKey key, Book book) {
        return fitted(key, book.rows(), book::with);
    }

    static byte[] ofMonth(RecordKey key, List<Row> rows) {
        return fitted(key, rows, fewer -> new Month(FORMAT, fewer));
    }

    private static byte[] fitted(RecordKey key, List<Row> all, Function<List<Row>, Object> record) {
        List<Row> rows = Row.summed(all);
        while (true) {
            byte[] text = Json.text(record.apply(rows)).getBytes(UTF_8);
            byte[] content = zip(text);
            if (content.length <= UsageRecords.LARGEST && text.length <= LONGEST_TEXT) {
                return content;
            }
            if (rows.stream().allMatch(row -> row.user().equals(Row.OTHERS))) {
                throw new StoreException("The usage record " + key.name() + " is full", null);
            }
            log.warn(
                    "The usage record {} is full, so the users who cost least are summed up without names", key.name());
            rows = Row.folded(rows);
        }
    }

    private static <T> T read(RecordKey key, byte[] content, Class<T> type) {
        try (InputStream unzipped = new GZIPInputStream(new ByteArrayInputStream(content))) {
            String text = new String(unzipped.readNBytes(LONGEST_TEXT), UTF_8);
            int format = text.isBlank() || text.strip().equals("null")
                    ? 0
                    : Json.parse(text, Header.class).format();
            if (format != FORMAT) {
                throw new UnreadableException(key, "it has format " + format + ", and this release knows " + FORMAT);
            }
            return Json.parse(text, type);
        } catch (IOException e) {
            throw new UnreadableException(key, "it is not whole gzip data");
        } catch (JacksonException e) {
            throw new UnreadableException(key, Json.pathOf("its JSON", e) + " is malformed");
        }
    }

    private static byte[] zip(byte[] text) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream zipped = new GZIPOutputStream(bytes)) {
            zipped.write(text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }
}

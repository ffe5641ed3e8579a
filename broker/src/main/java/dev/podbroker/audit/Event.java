package dev.podbroker.audit;

import dev.podbroker.identity.User;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.json.JsonWriteFeature;
import tools.jackson.databind.json.JsonMapper;

/** Something that happened, with its fields in the order given. No field may hold a secret. */
public final class Event {
    private static final int LONGEST_VALUE = 300;
    private static final JsonMapper WRITER =
            JsonMapper.builder().enable(JsonWriteFeature.ESCAPE_NON_ASCII).build();

    private final Map<String, Object> fields = new LinkedHashMap<>();

    public Event(String name) {
        fields.put("event", name);
    }

    /** Takes a path with no query, and of an app's only its {@link #startOf start}. */
    public static Event refusal(
            int status, String reason, @Nullable User user, @Nullable InetAddress client, String host, String path) {
        return new Event("refusal")
                .by(user, client)
                .with("status", status)
                .with("reason", reason)
                .with("host", host)
                .with("path", path);
    }

    /** The first segment of a path, as the rest may hold a secret of an app's. */
    public static String startOf(String path) {
        int second = path.indexOf('/', 1);
        return second < 0 ? path : path.substring(0, second + 1);
    }

    /** Who did it, and from where. */
    public Event by(@Nullable User user, @Nullable InetAddress client) {
        return with("user", user).with("client", client == null ? null : NetUtil.toAddressString(client));
    }

    /** Leaves out a null, and cuts a long text short. */
    public Event with(String field, @Nullable Object value) {
        if (value instanceof Number || value instanceof Boolean) {
            fields.put(field, value);
        } else if (value != null) {
            String text = value.toString();
            fields.put(field, text.length() > LONGEST_VALUE ? text.substring(0, LONGEST_VALUE) + "…" : text);
        }
        return this;
    }

    @Nullable
    Object get(String field) {
        return fields.get(field);
    }

    /** ASCII only, so that no reader takes a character of a user's for the end of the line. */
    String line(Instant time) {
        Map<String, Object> all = new LinkedHashMap<>();
        all.put("time", time.truncatedTo(ChronoUnit.MILLIS).toString());
        all.put("log", "audit");
        all.putAll(fields);
        return WRITER.writeValueAsString(all) + "\n";
    }
}

package dev.podbroker.session;

import dev.podbroker.store.Json;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.core.JacksonException;

/**
 * The guests who are connected to a session, as gateways report them in an annotation. Each gateway has an entry of its
 * own, which lapses unless it is renewed, so one that dies leaves no ghosts for long.
 */
public record GuestList(Map<String, Entry> gateways) {
    public static final String ANNOTATION = "app.broker/guests";

    public record Entry(List<String> guests, long untilSecond) {
        public Entry {
            guests = List.copyOf(guests);
        }
    }

    public GuestList {
        gateways = Map.copyOf(gateways);
    }

    /** The entries that have not lapsed. */
    public static GuestList of(Session session, Instant now) {
        Map<String, Entry> entries = new HashMap<>();
        try {
            session.stored()
                    .annotation(ANNOTATION)
                    .map(text -> Json.parse(text, GuestList.class))
                    .ifPresent(stored -> entries.putAll(stored.gateways()));
        } catch (JacksonException edited) {
            // Gateways write it anew.
        }
        entries.values().removeIf(entry -> entry.untilSecond() <= now.getEpochSecond());
        return new GuestList(entries);
    }

    public List<String> everyone() {
        return gateways.values().stream()
                .flatMap(entry -> entry.guests().stream())
                .distinct()
                .sorted()
                .toList();
    }

    public GuestList with(String gateway, Entry entry) {
        Map<String, Entry> entries = new HashMap<>(gateways);
        entries.put(gateway, entry);
        entries.values().removeIf(each -> each.guests().isEmpty());
        return new GuestList(entries);
    }
}

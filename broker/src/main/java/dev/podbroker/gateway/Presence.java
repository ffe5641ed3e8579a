package dev.podbroker.gateway;

import dev.podbroker.audit.Audit;
import dev.podbroker.audit.Event;
import dev.podbroker.crds.SessionSpec;
import dev.podbroker.crds.SessionStatus;
import dev.podbroker.identity.Keys;
import dev.podbroker.identity.User;
import dev.podbroker.session.GuestList;
import dev.podbroker.session.Session;
import dev.podbroker.session.SessionIndex;
import dev.podbroker.session.SessionKey;
import dev.podbroker.store.Json;
import dev.podbroker.store.Shelf;
import dev.podbroker.work.WorkQueue;
import java.net.InetAddress;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Tells owners, through any replica, which guests are connected by way of this one. */
final class Presence implements AutoCloseable {
    /** A guest who only clicks from page to page has no connection open in between. */
    private static final Duration LINGER = Duration.ofSeconds(10);

    private static final Duration RENEWAL = Duration.ofMinutes(1);
    private static final Duration SHORTEST_PAUSE = Duration.ofSeconds(1);

    /** Keeps the annotation small when a whole class looks on. */
    private static final int MOST_LISTED = 100;

    private record Stay(int open, Instant lastClosed) {}

    private final String gateway = Keys.randomHex(4);
    private final Shelf<SessionSpec, SessionStatus> shelf;
    private final SessionIndex index;
    private final Audit audit;
    private final Clock clock;
    private final Map<String, Map<User, Stay>> stays = new HashMap<>();
    private final WorkQueue reports = new WorkQueue("guests", 1, this::report);

    Presence(Shelf<SessionSpec, SessionStatus> shelf, SessionIndex index, Audit audit, Clock clock) {
        this.shelf = shelf;
        this.index = index;
        this.audit = audit;
        this.clock = clock;
    }

    void opened(SessionKey key, User guest, InetAddress client) {
        if (count(key.id(), guest, 1)) {
            audit.record(new Event("guest-entered")
                    .by(guest, client)
                    .with("owner", key.user())
                    .with("session", key.id()));
            reports.add(key.id());
        }
    }

    void closed(SessionKey key, User guest) {
        count(key.id(), guest, -1);
    }

    @Override
    public void close() {
        reports.close();
    }

    /** Returns whether the guest is new. */
    private synchronized boolean count(String id, User guest, int change) {
        Map<User, Stay> guests = stays.computeIfAbsent(id, absent -> new HashMap<>());
        Stay before = guests.get(guest);
        guests.put(guest, new Stay((before == null ? 0 : before.open()) + change, clock.instant()));
        return before == null;
    }

    private synchronized List<String> present(String id, Instant now) {
        Map<User, Stay> guests = stays.getOrDefault(id, new HashMap<>());
        guests.values()
                .removeIf(stay ->
                        stay.open() == 0 && now.isAfter(stay.lastClosed().plus(LINGER)));
        if (guests.isEmpty()) {
            stays.remove(id);
        }
        return guests.keySet().stream()
                .map(User::address)
                .sorted()
                .limit(MOST_LISTED)
                .toList();
    }

    private Optional<Duration> report(String id) {
        Instant now = clock.instant();
        List<String> guests = present(id, now);
        Session session = index.byId(id).orElse(null);
        if (session != null) {
            GuestList list = GuestList.of(session, now);
            GuestList.Entry known =
                    list.gateways().getOrDefault(gateway, new GuestList.Entry(List.of(), Long.MAX_VALUE));
            if (!known.guests().equals(guests)
                    || known.untilSecond() < now.plus(RENEWAL).getEpochSecond()) {
                long until = now.plus(RENEWAL.multipliedBy(2)).getEpochSecond();
                shelf.annotate(
                        session.stored(),
                        GuestList.ANNOTATION,
                        Json.text(list.with(gateway, new GuestList.Entry(guests, until))));
            }
        }
        return guests.isEmpty() ? Optional.empty() : Optional.of(SHORTEST_PAUSE);
    }
}

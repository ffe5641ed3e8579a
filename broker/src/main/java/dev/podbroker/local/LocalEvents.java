package dev.podbroker.local;

import dev.podbroker.catalog.Cause;
import dev.podbroker.logs.SessionEvent;
import dev.podbroker.session.Notices;
import dev.podbroker.session.Session;
import java.time.Clock;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** What has happened to sessions since the broker started. It is kept in memory only. */
final class LocalEvents implements Notices {
    /** Of all sessions together. The oldest makes room. */
    private static final int MOST = 5000;

    private record Entry(String sessionUid, SessionEvent event) {}

    private final Clock clock;
    private final Deque<Entry> entries = new ArrayDeque<>();

    LocalEvents(Clock clock) {
        this.clock = clock;
    }

    @Override
    public synchronized void post(Notices.Notice notice) {
        if (notice.subject() != Notices.Subject.SESSION) {
            return;
        }
        if (entries.size() == MOST) {
            entries.remove();
        }
        Cause cause = notice.cause();
        entries.add(new Entry(
                notice.object().getUid(),
                new SessionEvent(clock.instant(), notice.warning(), cause.reason(), cause.message(), "Session", 1)));
    }

    synchronized List<SessionEvent> of(Session session) {
        return entries.stream()
                .filter(entry ->
                        entry.sessionUid().equals(session.stored().metadata().getUid()))
                .map(Entry::event)
                .toList();
    }
}

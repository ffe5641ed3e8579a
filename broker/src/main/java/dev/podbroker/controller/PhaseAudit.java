package dev.podbroker.controller;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.audit.Audit;
import dev.podbroker.audit.Event;
import dev.podbroker.crds.Phase;
import dev.podbroker.session.Session;
import dev.podbroker.session.SessionIndex;
import dev.podbroker.session.SessionKey;
import dev.podbroker.store.Subscription;
import java.util.HashMap;
import java.util.Map;

/** Audits what becomes of sessions, whoever asked for it: a click, kubectl or a time limit. Only the leader runs it. */
public final class PhaseAudit implements Subscription {
    private final SessionIndex index;
    private final Audit audit;
    private final Map<SessionKey, Phase> known = new HashMap<>();
    private final Subscription watch;

    public PhaseAudit(SessionIndex index, Audit audit) {
        this.index = index;
        this.audit = audit;
        index.all().forEach(session -> known.put(session.key(), session.phase()));
        this.watch = index.watch(this::compare);
    }

    @Override
    public void close() {
        watch.close();
    }

    private synchronized void compare(SessionKey key) {
        Session session = index.find(key).orElse(null);
        Phase now = session == null ? Phase.STOPPED : session.phase();
        Phase before = session == null ? known.remove(key) : known.put(key, now);
        if (now != requireNonNullElse(before, Phase.STOPPED)) {
            audit.record(new Event("session-phase")
                    .with("user", key.user())
                    .with("app", key.app())
                    .with("session", key.id())
                    .with("phase", now.label())
                    .with("reason", session == null ? "Deleted" : session.status().reason));
        }
    }
}

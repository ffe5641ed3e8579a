package dev.podbroker.controller;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.catalog.Cause;
import dev.podbroker.catalog.Reasons;
import dev.podbroker.crds.AppSpec;
import dev.podbroker.crds.AppStatus;
import dev.podbroker.crds.Condition;
import dev.podbroker.crds.Phase;
import dev.podbroker.crds.PoolStatus;
import dev.podbroker.crds.SessionSpec;
import dev.podbroker.crds.SessionStatus;
import dev.podbroker.session.Notices;
import dev.podbroker.session.Notices.Notice;
import dev.podbroker.store.Store;
import dev.podbroker.store.Stored;
import dev.podbroker.store.Subscription;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Posts a notice when a session's phase or an app's condition changes. It follows statuses, so no reconcile waits for it. */
public final class Herald implements Subscription {
    private record Said(boolean warning, Cause cause) {}

    private final Store store;
    private final Notices notices;
    private final Map<String, String> sessions = new HashMap<>();
    private final Map<String, Map<String, Said>> apps = new HashMap<>();
    private final Subscription watches;

    /** What the statuses say already is the last leader's news, and is not repeated. */
    public Herald(Store store, Notices notices) {
        this.store = store;
        this.notices = notices;
        store.sessions().list().forEach(session -> sessions.put(session.name(), stateOf(session.status())));
        store.apps().list().forEach(app -> apps.put(app.name(), topicsOf(app.status())));
        this.watches = store.sessions().watch(this::onSession).and(store.apps().watch(this::onApp));
    }

    @Override
    public void close() {
        watches.close();
    }

    private synchronized void onSession(String name) {
        Stored<SessionSpec, SessionStatus> session = store.sessions().get(name).orElse(null);
        if (session == null) {
            sessions.remove(name);
            return;
        }
        SessionStatus status = session.status();
        String now = stateOf(status);
        String before = requireNonNullElse(sessions.put(name, now), stateOf(null));
        // A start that is back at its routine after a wait has been told of already.
        if (status == null || status.phase == null || status.phase == Phase.STOPPING || before.startsWith(now)) {
            return;
        }
        String reason = requireNonNullElse(status.reason, "");
        boolean held = status.phase == Phase.STARTING && Reasons.isFault(reason);
        String message = reason.isEmpty()
                ? "The session is " + status.phase.label().toLowerCase(Locale.ROOT) + "."
                : reason + ": " + requireNonNullElse(status.message, "");
        notices.post(new Notice(
                Notices.Subject.SESSION,
                session.metadata(),
                held || status.phase == Phase.FAILED,
                new Cause(status.phase.label(), message)));
    }

    private synchronized void onApp(String name) {
        Stored<AppSpec, AppStatus> app = store.apps().get(name).orElse(null);
        if (app == null) {
            apps.remove(name);
            return;
        }
        Map<String, Said> now = topicsOf(app.status());
        Map<String, Said> before = requireNonNullElse(apps.put(name, now), Map.of());
        now.forEach((topic, said) -> {
            if (!said.equals(before.get(topic))) {
                notices.post(new Notice(Notices.Subject.APP, app.metadata(), said.warning(), said.cause()));
            }
        });
    }

    /** What must differ for there to be news. A place in the queue does not. */
    private static String stateOf(@Nullable SessionStatus status) {
        if (status == null || status.phase == null || status.phase == Phase.STOPPED) {
            return Phase.STOPPED.label();
        }
        String reason = requireNonNullElse(status.reason, "");
        boolean telling =
                status.phase == Phase.FAILED || (status.phase == Phase.STARTING && !Reasons.isRoutine(reason));
        return status.phase.label() + " " + status.run + " " + (telling ? reason + "." : "");
    }

    private static Map<String, Said> topicsOf(@Nullable AppStatus status) {
        Map<String, Said> topics = new TreeMap<>();
        if (status == null) {
            return topics;
        }
        for (Condition condition : requireNonNullElse(status.conditions, List.<Condition>of())) {
            String type = String.valueOf(condition.type);
            String reason = requireNonNullElse(condition.reason, type);
            String message = requireNonNullElse(condition.message, "");
            topics.put(
                    type,
                    new Said(
                            !"True".equals(condition.status) && !Reasons.isHarmless(reason),
                            new Cause(reason, message.isEmpty() ? type + " is " + condition.status + "." : message)));
        }
        PoolStatus pool = status.warmPool;
        if (pool != null && pool.reason != null && !Reasons.isRoutine(pool.reason)) {
            topics.put(
                    "pool",
                    new Said(
                            !Reasons.isHarmless(pool.reason),
                            new Cause("PoolNotFilling", pool.reason + ": " + requireNonNullElse(pool.message, ""))));
        }
        return topics;
    }
}

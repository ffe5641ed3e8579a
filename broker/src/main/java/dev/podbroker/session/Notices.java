package dev.podbroker.session;

import dev.podbroker.catalog.Cause;
import io.fabric8.kubernetes.api.model.ObjectMeta;

/** Tells admins what becomes of apps and sessions: on a cluster, as Events. Nothing may depend on one arriving. */
public interface Notices {
    Notices NONE = notice -> {};

    enum Subject {
        APP,
        SESSION
    }

    record Notice(Subject subject, ObjectMeta object, boolean warning, Cause cause) {}

    /** Returns at once. */
    void post(Notice notice);

    /** How many were left out, for a limit or for a failure. */
    default long dropped() {
        return 0;
    }
}

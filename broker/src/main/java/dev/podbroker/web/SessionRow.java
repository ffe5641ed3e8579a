package dev.podbroker.web;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.crds.Phase;
import dev.podbroker.session.SessionView;
import org.jspecify.annotations.Nullable;

/**
 * A session on a card, and what can be done with it.
 *
 * @param summary the first line of the message
 * @param log the rest of it, which for a crash is the last of the app's output
 * @param launch the label of the control that starts it; null if there is none
 * @param open where Open leads; null if there is nothing to open
 */
record SessionRow(
        String id,
        @Nullable String name,
        String phase,
        Standing standing,
        @Nullable String nodeTier,
        @Nullable String summary,
        @Nullable String log,
        @Nullable String stopsAt,
        @Nullable String stopReason,
        @Nullable String launch,
        @Nullable String open,
        boolean stoppable,
        boolean hasLog,
        Links links,
        Upkeep upkeep) {

    /** The order of the launcher. A session that starts or stops stays where it is until it has done so. */
    enum Standing {
        ACTIVE,
        SLEEPING,
        FAILED,
        STOPPED
    }

    static SessionRow of(SessionView view, boolean offered) {
        Links links = Links.of(view.app(), view.name());
        Phase phase = view.phase();
        String open = switch (phase) {
            case RUNNING -> view.url();
            case QUEUED, STARTING -> links.progress();
            case STOPPED, STOPPING, SLEEPING, FAILED -> null;
        };
        Standing standing = switch (phase) {
            case QUEUED, STARTING, RUNNING, STOPPING -> Standing.ACTIVE;
            case SLEEPING -> Standing.SLEEPING;
            case FAILED -> Standing.FAILED;
            case STOPPED -> Standing.STOPPED;
        };
        String launch = switch (standing) {
            case FAILED -> "Retry";
            case SLEEPING -> "Wake";
            case ACTIVE, STOPPED -> "Launch";
        };
        String[] message = requireNonNullElse(view.message(), "").strip().split("\n", 2);
        return new SessionRow(
                view.id(),
                view.name(),
                phase.label(),
                standing,
                view.nodeTier(),
                message[0].isEmpty() ? null : message[0],
                message.length > 1 ? message[1] : null,
                view.stopsAt(),
                view.stopReason(),
                offered && open == null ? launch : null,
                open,
                open != null || phase == Phase.SLEEPING,
                (phase != Phase.STOPPED && phase != Phase.QUEUED) || "Exited".equals(view.reason()),
                links,
                Upkeep.of(view, offered));
    }

    /** Whether something runs for the session, or soon will. */
    static boolean isActive(Phase phase) {
        return phase != Phase.STOPPED && phase != Phase.SLEEPING && phase != Phase.FAILED;
    }
}

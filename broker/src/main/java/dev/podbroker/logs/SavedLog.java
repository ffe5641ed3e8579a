package dev.podbroker.logs;

import dev.podbroker.identity.User;
import dev.podbroker.session.Session;
import java.util.List;

/**
 * What is kept of a run that is over. It outlives releases: fields may be added, but not renamed.
 *
 * @param containers the one to show unasked comes first
 */
public record SavedLog(String user, long run, List<Printed> containers) {
    /** Ids may collide, and an earlier run's log would be taken for the last one's. */
    boolean isLastOf(Session session) {
        return run == session.run()
                && !containers.isEmpty()
                && User.parse(user).filter(session.key().user()::succeeds).isPresent();
    }

    SessionLog answer(LogQuery query) {
        List<String> names = containers.stream().map(Printed::container).toList();
        return containers.get(names.indexOf(query.containerAmong(names))).answer(SessionLog.Source.SAVED, names, query);
    }
}

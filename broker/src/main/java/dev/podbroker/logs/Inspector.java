package dev.podbroker.logs;

import dev.podbroker.identity.User;
import dev.podbroker.session.SessionKey;
import java.util.List;
import reactor.core.publisher.Mono;

/**
 * Reads a session's log and events, which takes rights that only the controller has. It does not ask who wants them: the
 * caller checks that first. No method blocks.
 */
public interface Inspector {
    /** A session that has printed nothing, or never ran, has a log with no lines. Each reader has a limit. */
    Mono<SessionLog> log(User reader, SessionKey key, LogQuery query);

    /** The latest {@link SessionEvent#MOST}, oldest first. */
    Mono<List<SessionEvent>> events(SessionKey key);
}

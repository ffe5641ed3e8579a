package dev.podbroker.logs;

import dev.podbroker.session.Instance;
import dev.podbroker.session.Session;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The port through which a controller reads logs and events. Every method may block, and throw {@link StoreException}. */
public interface LogSource {
    /** Empty if the instance has gone meanwhile, or has no container yet. */
    Optional<SessionLog> live(Instance instance, LogQuery query);

    Optional<SavedLog> saved(Session session);

    /** Oldest first. */
    List<SessionEvent> events(Session session, @Nullable Instance instance);
}

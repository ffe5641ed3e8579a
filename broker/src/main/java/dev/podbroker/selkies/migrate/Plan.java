package dev.podbroker.selkies.migrate;

import dev.podbroker.crds.SessionSpec;
import dev.podbroker.crds.UserSpec;
import dev.podbroker.store.Stored;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a migration writes and what it has to say.
 *
 * @param pins to be written first, since they decide the sessions' ids
 */
record Plan(List<Pin> pins, List<Move> moves, List<Note> notes) {

    /** Keeps a user's old id. The record is null where they have none yet. */
    record Pin(Spelling spelling, @Nullable Stored<UserSpec, Void> record) {}

    /** A session to create or, if one is given that this broker has never run, to mark as running. */
    record Move(String name, SessionSpec spec, @Nullable ObjectMeta existing) {}

    /** Something for the admin to read. */
    record Note(Topic topic, String subject, String text) {

        static Note skipped(String subject, String text) {
            return new Note(Topic.SKIPPED, subject, text);
        }

        static Note differs(String subject, String text) {
            return new Note(Topic.DIFFERS, subject, text);
        }
    }

    enum Topic {
        HOME("Homes found again"),
        SKIPPED("Not brought over"),
        DIFFERS("What will behave differently");

        private final String heading;

        Topic(String heading) {
            this.heading = heading;
        }

        String heading() {
            return heading;
        }
    }
}

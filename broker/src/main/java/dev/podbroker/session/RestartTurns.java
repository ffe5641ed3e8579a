package dev.podbroker.session;

import java.time.Duration;
import java.util.Optional;

/** Lets replicas that all have cause to restart do so one after another. Each method may block, and may throw. */
public interface RestartTurns {
    /** For a process that has no replicas. */
    RestartTurns ALONE = new RestartTurns() {
        @Override
        public Optional<String> take() {
            return Optional.empty();
        }

        @Override
        public void giveBack() {}
    };

    /**
     * One process, under a name that outlasts its restart.
     *
     * @param role replicas of one role take turns with each other
     * @param host its pod's name, if it runs in one
     * @param longestTurn after which one that has not come back is taken to be gone
     */
    record Replica(String role, String host, int port, Duration longestTurn) {
        public String identity() {
            return host + ":" + port;
        }
    }

    /** Takes the turn, or else says what it waits for. */
    Optional<String> take();

    /** Ends the turn that this replica took before it restarted, if it did. */
    void giveBack();
}

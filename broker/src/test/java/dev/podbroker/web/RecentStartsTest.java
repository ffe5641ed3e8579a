package dev.podbroker.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.controller.MemoryStore;
import dev.podbroker.crds.LastStart;
import dev.podbroker.crds.SessionSpec;
import dev.podbroker.crds.SessionStatus;
import dev.podbroker.session.SessionIndex;
import dev.podbroker.store.Shelf;
import dev.podbroker.store.Store;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class RecentStartsTest {
    private final Store store = new MemoryStore(Runnable::run);
    private final Shelf<SessionSpec, SessionStatus> shelf = store.sessions();

    @Test
    void theLatestStartsOfATierFollowRestartsMovesAndDeletions() {
        started("ada", "small", 1);
        RecentStarts recent = new RecentStarts(new SessionIndex(store));
        started("bob", "small", 3);
        started("cyd", "small", 2);
        assertThat(recent.latest("web", "small", 9)).map(start -> start.millis).containsExactly(3L, 2L, 1L);

        started("ada", "small", 4);
        assertThat(recent.latest("web", "small", 2)).map(start -> start.millis).containsExactly(4L, 3L);

        started("ada", "gpu", 5);
        shelf.delete(shelf.get("bob").orElseThrow());
        assertThat(recent.latest("web", "small", 9)).map(start -> start.millis).containsExactly(2L);
        assertThat(recent.latest("web", "gpu", 9)).map(start -> start.millis).containsExactly(5L);
        assertThat(recent.latest("lab", "gpu", 9)).isEmpty();
    }

    /** The number is both when it started and how long that took. */
    private void started(String user, String tier, long number) {
        SessionSpec spec = new SessionSpec();
        spec.appName = "web";
        spec.user = user + "@example.com";
        SessionStatus status = new SessionStatus();
        status.lastStart = new LastStart();
        status.lastStart.at = Instant.ofEpochSecond(number).toString();
        status.lastStart.millis = number;
        status.lastStart.tier = tier;
        shelf.updateStatus(shelf.get(user).orElseGet(() -> shelf.create(user, spec)), status);
    }
}

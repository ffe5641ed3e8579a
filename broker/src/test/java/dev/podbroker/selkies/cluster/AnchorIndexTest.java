package dev.podbroker.selkies.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.kubernetes.Mirror;
import dev.podbroker.selkies.cluster.Anchors.Anchor;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class AnchorIndexTest {
    private final Map<Mirror.Key, Anchor> stored = new HashMap<>();
    private int reads;
    private final AnchorIndex index = new AnchorIndex(key -> {
        reads++;
        return Optional.ofNullable(stored.get(key));
    });

    @Test
    void goingThroughEverySessionReadsEachAnchorOnce() {
        List<Anchor> all = IntStream.range(0, 1000)
                .mapToObj(i -> put("run-" + i, "session-" + i))
                .toList();

        all.forEach(anchor -> assertThat(index.of(anchor.sessionId())).containsExactly(anchor));
        assertThat(reads).isEqualTo(all.size());
    }

    @Test
    void aSessionHasTheAnchorsOfAllItsRunsUntilEachGoes() {
        Anchor old = put("old", "ada");
        Anchor current = put("current", "ada");
        assertThat(index.of("ada")).containsExactlyInAnyOrder(old, current);

        stored.remove(old.key());

        assertThat(index.update(old.key())).isEmpty();
        assertThat(index.of("ada")).containsExactly(current);
    }

    @Test
    void anAnchorWhoseLabelIsEditedMovesToThatSession() {
        put("run", "ada");
        Anchor edited = put("run", "bob");

        assertThat(index.of("ada")).isEmpty();
        assertThat(index.of("bob")).containsExactly(edited);
    }

    private Anchor put(String run, String sessionId) {
        Anchor anchor = new Anchor(new Mirror.Key("pool", run), "uid-" + run, sessionId, run);
        stored.put(anchor.key(), anchor);
        assertThat(index.update(anchor.key())).hasValue(sessionId);
        return anchor;
    }
}

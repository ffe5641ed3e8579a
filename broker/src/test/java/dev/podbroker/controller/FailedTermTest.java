package dev.podbroker.controller;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.podbroker.catalog.Choices;
import dev.podbroker.identity.UserRecords;
import dev.podbroker.settings.Addresses;
import dev.podbroker.settings.Limits;
import dev.podbroker.work.Work;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A term that fails to begin is tried again, and must not have left a controller behind. */
class FailedTermTest {
    private final World world = new World(Limits.DEFAULTS, 1);
    private final List<String> opened = new ArrayList<>();
    private final List<String> closed = new ArrayList<>();
    private final List<String> added = new ArrayList<>();

    @Test
    void whatHadBegunIsEndedAndHearsOfNoLaunch() {
        world.putApp("web", "1", "");
        assertThatThrownBy(() -> new Controller(
                        world,
                        world.catalog,
                        world.index,
                        new UserRecords(world.store),
                        new Addresses(URI.create("http://localhost:8080"), "localhost"),
                        Limits.DEFAULTS,
                        List.of(),
                        world.clock,
                        (name, workers, task) -> openUnlessForPools(name)))
                .hasMessage("no queue");
        added.clear();

        world.launch(World.key("ada", "web"), Choices.NONE);

        assertThat(closed).contains("session", "usage").containsExactlyInAnyOrderElementsOf(opened);
        assertThat(added).isEmpty();
    }

    private Work openUnlessForPools(String name) {
        if (name.equals("pool")) {
            throw new IllegalStateException("no queue");
        }
        opened.add(name);
        return new Work() {
            @Override
            public void add(String key) {
                added.add(key);
            }

            @Override
            public void close() {
                closed.add(name);
            }
        };
    }
}

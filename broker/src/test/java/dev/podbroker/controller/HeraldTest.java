package dev.podbroker.controller;

import static dev.podbroker.controller.World.key;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.catalog.Choices;
import dev.podbroker.session.Instance;
import dev.podbroker.session.Notices;
import dev.podbroker.session.SessionKey;
import dev.podbroker.settings.Limits;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class HeraldTest {
    private static final SessionKey ADA = key("ada", "web");

    private final World world = new World(Limits.DEFAULTS, 1);
    private final List<String> said = new ArrayList<>();
    private final Notices notices =
            notice -> said.add(notice.subject() + " " + notice.cause().reason() + (notice.warning() ? "!" : ""));
    private final Herald herald = new Herald(world.store, notices);

    @AfterEach
    void close() {
        world.close();
    }

    @Test
    void eachPhaseOfASessionIsToldOnce() {
        world.putApp("web", "1", "idle: {timeout: 10m}\n");
        world.settle();
        world.launch(ADA, Choices.NONE);
        world.settle();
        world.pass("11m");
        world.settle();
        world.launch(ADA, Choices.NONE);
        world.think();
        world.pods.end(world.pod(ADA), Instance.State.FAILED);
        world.settle();
        world.stop(ADA);
        world.settle();

        assertThat(said)
                .containsExactly(
                        "APP Ready",
                        "SESSION Starting",
                        "SESSION Running",
                        "SESSION Sleeping",
                        "SESSION Starting",
                        "SESSION Failed!",
                        "SESSION Stopped");
    }

    @Test
    void anAppWarnsWhenItBreaksAndSaysWhenItIsMended() {
        for (String more : List.of("", "description: Renamed\n", "maxAge: soon\n", "", "disabled: true\n")) {
            world.putApp("web", "1", more);
            world.settle();
        }

        assertThat(said).containsExactly("APP Ready", "APP InvalidApp!", "APP Ready", "APP Disabled");
    }

    @Test
    void aNewLeaderRepeatsNothing() {
        world.putApp("web", "1", "");
        world.launch(ADA, Choices.NONE);
        world.settle();
        herald.close();
        said.clear();

        try (Herald unused = new Herald(world.store, notices)) {
            world.restartController();
            world.putApp("web", "2", "");
            world.settle();
        }

        assertThat(said).isEmpty();
    }
}

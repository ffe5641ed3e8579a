package dev.podbroker.controller;

import static dev.podbroker.controller.World.key;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.catalog.Cause;
import dev.podbroker.catalog.Choices;
import dev.podbroker.crds.SessionStatus;
import dev.podbroker.session.Instance;
import dev.podbroker.session.SessionKey;
import dev.podbroker.settings.Limits;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ProgressTest {
    private static final SessionKey ADA = key("ada", "web");

    private final World world = new World(Limits.DEFAULTS, 1);
    private final List<String> told = new ArrayList<>();

    @BeforeEach
    void launch() {
        world.putApp("web", "1", "");
        world.launch(ADA, Choices.NONE);
        world.store.sessions().watch(name -> {
            SessionStatus status =
                    world.store.sessions().get(name).orElseThrow().status();
            told.add(status.phase.label() + (status.reason == null ? "" : " " + status.reason));
        });
        world.think();
    }

    @AfterEach
    void close() {
        world.close();
    }

    @Test
    void aQuickStartWritesTwoStatuses() {
        for (String step : List.of("Scheduling", "PreparingContainer")) {
            waitFor(step);
            world.pass(Progress.WORTH_TELLING.minusMillis(1));
            world.think();
        }
        world.settle();

        assertThat(told).containsExactly("Starting Creating", "Running");
    }

    @Test
    void aStepThatLastsIsToldWithNothingElseToWakeTheSession() {
        waitFor("PreparingContainer");
        world.pass(Progress.WORTH_TELLING.plusMillis(1));
        world.think();

        assertThat(told).containsExactly("Starting Creating", "Starting PreparingContainer");
    }

    @Test
    void troubleAndItsEndAreToldAtOnce() {
        waitFor("NoNodeFits");
        waitFor("PreparingContainer");

        assertThat(told).containsExactly("Starting Creating", "Starting NoNodeFits", "Starting PreparingContainer");
    }

    private void waitFor(String reason) {
        world.pods.put(world.pod(ADA).with(Instance.State.PENDING, new Cause(reason, "")));
        world.think();
    }
}

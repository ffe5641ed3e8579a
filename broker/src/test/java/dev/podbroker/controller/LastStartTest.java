package dev.podbroker.controller;

import static dev.podbroker.controller.World.key;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.catalog.Choices;
import dev.podbroker.crds.LastStart;
import dev.podbroker.session.SessionKey;
import dev.podbroker.settings.Limits;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class LastStartTest {
    private static final SessionKey ADA = key("ada", "web");
    private static final String TIER = "nodeTiers: [{name: small}]\n";

    private final World world = new World(Limits.DEFAULTS, 1);

    @AfterEach
    void close() {
        world.close();
    }

    @Test
    void aStartIsTimedWithoutItsQueueAcrossControllersAndIsKeptWithNoFurtherWrite() {
        world.putApp("web", "1", TIER + "maxSessions: 0");
        world.launch(ADA, Choices.NONE);
        world.settle();
        world.pass("10m");
        world.putApp("web", "1", TIER);
        world.think();
        world.pass("7s");
        world.restartController();
        world.settle();
        assertThat(lastStart().millis).isEqualTo(7000);
        assertThat(lastStart().tier).isEqualTo("small");

        world.stop(ADA);
        world.settle();
        world.gate = write -> {
            throw new AssertionError("A write at rest");
        };
        world.pass("1h");
        world.restartController();
        world.settle();
        assertThat(lastStart().millis).isEqualTo(7000);
    }

    @Test
    void aWarmPodTakesNoTime() {
        world.putApp("web", "1", "warmPool: {size: 1}");
        world.settle();
        world.pass("1m");
        world.settle();
        world.launch(ADA, Choices.NONE);
        world.settle();

        assertThat(world.pod(ADA).stamp().warmName()).isNotNull();
        assertThat(lastStart().millis).isZero();
    }

    private LastStart lastStart() {
        return world.index.find(ADA).orElseThrow().status().lastStart;
    }
}

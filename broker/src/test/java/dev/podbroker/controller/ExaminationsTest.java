package dev.podbroker.controller;

import static dev.podbroker.controller.World.key;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.catalog.Cause;
import dev.podbroker.catalog.Choices;
import dev.podbroker.session.Instance;
import dev.podbroker.session.Instance.State;
import dev.podbroker.settings.Limits;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class ExaminationsTest {
    private final Instance pod = pendingPod();
    private final Instant slow = pod.createdAt().plus(Examinations.PAUSE).plusMillis(1);
    private int asked;
    private final Examinations examinations = new Examinations(seen -> seen.with(seen.state(), answer(++asked)));

    @Test
    void aSlowStartIsAskedAboutOnceInEachPause() {
        assertThat(examinations.of(pod, slow.minusMillis(1))).isEqualTo(pod);
        assertThat(examinations.of(pod, slow).cause()).isEqualTo(answer(1));
        assertThat(examinations.of(pod, slow.plusSeconds(1)).cause()).isEqualTo(answer(1));
        assertThat(examinations.of(pod, slow.plus(Examinations.PAUSE)).cause()).isEqualTo(answer(2));
    }

    @Test
    void whatThePodItselfSaysNextIsNeverHiddenByAnOldAnswer() {
        examinations.of(pod, slow);

        Instance pulling = pod.with(State.PENDING, new Cause("ImageUnavailable", ""));
        assertThat(examinations.of(pulling, slow).cause()).isEqualTo(answer(2));
        assertThat(examinations.of(pod.with(State.STARTED, null), slow).cause()).isNull();
        assertThat(examinations.of(pod.with(State.EXITED, null), slow).cause()).isEqualTo(answer(3));
    }

    private static Cause answer(int number) {
        return new Cause("Answer", Integer.toString(number));
    }

    private static Instance pendingPod() {
        try (World world = new World(Limits.DEFAULTS, 1)) {
            world.putApp("web", "1", "");
            world.launch(key("ada", "web"), Choices.NONE);
            world.think();
            return world.pod(key("ada", "web"));
        }
    }
}

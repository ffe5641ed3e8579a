package dev.podbroker.controller;

import static dev.podbroker.controller.World.key;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.catalog.Choices;
import dev.podbroker.session.Instance;
import dev.podbroker.session.SessionKey;
import dev.podbroker.settings.Limits;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class RevisionsTest {
    private static final SessionKey ADA = key("ada", "web");

    private final World world = new World(Limits.DEFAULTS, 1);

    @AfterEach
    void close() {
        world.close();
    }

    @Test
    void aRunningSessionStaysOnItsRevisionIsToldOfTheNewOneAndTakesItAtItsNextStart() {
        edit("1", "");
        launch();
        Instance before = world.pod(ADA);

        edit("1", "displayName: Renamed\nmaxSessions: 5");
        assertThat(world.state(ADA)).isEqualTo("Running");

        edit("2", "maxAge: soon");
        assertThat(world.state(ADA)).as("while the update is faulty").isEqualTo("Running");

        edit("2", "");
        String next = world.catalog.find("web").orElseThrow().revision();
        assertThat(world.state(ADA)).isEqualTo("Running UpdateAvailable");
        assertThat(world.views.of(ADA).revision()).isEqualTo(before.stamp().revision());
        assertThat(world.views.of(ADA).newRevision()).isEqualTo(next);
        assertThat(world.pod(ADA)).isEqualTo(before);

        world.stop(ADA);
        launch();
        assertThat(world.state(ADA)).isEqualTo("Running");
        assertThat(world.views.of(ADA).revision()).isEqualTo(next);
        assertThat(world.views.of(ADA).newRevision()).isNull();
    }

    @Test
    void onlyASoundChangeToWhatRunsIsARevisionAndOneThatReturnsIsRenumbered() {
        edit("a", "");
        edit("a", "description: New words\nauthorizedGroups: [staff]");
        edit("b", "maxAge: soon");
        edit("c", "");
        edit("c", "userParams: [{name: theme, default: dark}]");
        world.restartController();
        world.settle();
        assertThat(history()).containsExactly("1 a", "2 c", "3 c");

        edit("a", "");
        assertThat(history()).containsExactly("2 c", "3 c", "4 a");
    }

    @Test
    void theLastTenAreKeptAndAnyThatIsInUse() {
        edit("t1", "");
        launch();
        for (int tag = 2; tag <= 14; tag++) {
            edit("t" + tag, "");
        }
        assertThat(history()).hasSize(11).startsWith("1 t1", "5 t5").endsWith("14 t14");

        world.stop(ADA);
        world.settle();
        world.pass("2m");
        world.settle();
        assertThat(history()).hasSize(10).startsWith("5 t5");
    }

    private void edit(String tag, String more) {
        world.putApp("web", tag, more);
        world.settle();
    }

    private void launch() {
        world.launch(ADA, Choices.NONE);
        world.settle();
    }

    private List<String> history() {
        return world.store.of("web").stream()
                .map(revision -> revision.number() + " " + revision.spec().defaultTag)
                .toList();
    }
}

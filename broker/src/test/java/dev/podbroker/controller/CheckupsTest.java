package dev.podbroker.controller;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.session.Instance;
import dev.podbroker.settings.Limits;
import dev.podbroker.settings.Routing;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;

/** A pool whose one spare has answered, and answers later questions as each test says. */
class CheckupsTest {
    private final World world = new World(Limits.DEFAULTS, 1);
    private final Prober prober = new Prober(world.keys(), name -> {});
    private final List<String> asked = new ArrayList<>();
    private Mono<Boolean> answer = Mono.just(true);
    private final Checkups checkups = new Checkups(each -> {
        asked.add(each.uid());
        return answer;
    });
    private final PoolReconciler pool = new PoolReconciler(
            world,
            world.catalog,
            prober,
            checkups,
            new Claims(world.pods.spares(), world.pods, each -> false),
            Routing.HOST,
            world.clock);
    private Instance spare;

    @BeforeEach
    void fill() {
        world.putApp("web", "1", "warmPool: {size: 1}");
        world.settle();
        world.close();
        spare = world.pods.spares().all().get(0);
        pool.reconcile("web");
    }

    @AfterEach
    void close() {
        checkups.close();
        prober.close();
    }

    @Test
    void aSpareThatStopsAnsweringIsGivenToNobodyAndThenReplaced() {
        answer = Mono.just(false);

        reviewFor(30);
        assertThat(PoolReconciler.isOnOffer(spare, prober, checkups)).isFalse();
        assertThat(living()).containsExactly(spare.uid());

        reviewFor(15);
        assertThat(living()).hasSize(1).doesNotContain(spare.uid());
        assertThat(pool.statusOf("web").orElseThrow().reason).isEqualTo("NotAnswering");
    }

    @Test
    void missesThatAreNotInARowCostASpareNothing() {
        for (int round = 0; round < 5; round++) {
            answer = Mono.just(false);
            reviewFor(35);
            answer = Mono.just(true);
            reviewFor(5);
        }

        assertThat(living()).containsExactly(spare.uid());
        assertThat(PoolReconciler.isOnOffer(spare, prober, checkups)).isTrue();
    }

    @Test
    void aSpareIsAskedTwiceAMinuteAndOneQuestionAtATime() {
        reviewFor(60);
        assertThat(asked).hasSize(2);

        answer = Mono.never();
        reviewFor(120);
        assertThat(asked).hasSize(3);
    }

    private void reviewFor(int seconds) {
        for (int passed = 0; passed < seconds; passed += 5) {
            world.pass("5s");
            pool.reconcile("web");
        }
    }

    private List<String> living() {
        return world.pods.spares().all().stream()
                .filter(Instance::alive)
                .map(Instance::uid)
                .toList();
    }
}

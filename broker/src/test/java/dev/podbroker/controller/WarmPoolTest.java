package dev.podbroker.controller;

import static dev.podbroker.controller.World.key;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.podbroker.catalog.Choices;
import dev.podbroker.crds.PoolStatus;
import dev.podbroker.session.Instance;
import dev.podbroker.session.Instance.State;
import dev.podbroker.session.Session;
import dev.podbroker.session.SessionKey;
import dev.podbroker.settings.Limits;
import dev.podbroker.store.Json;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WarmPoolTest {
    private static final String TWO = "warmPool: {size: 2}\n";
    private static final SessionKey ADA = key("ada", "web");
    private static final SessionKey BOB = key("bob", "web");

    private final World world = new World(Limits.DEFAULTS, 1);

    @AfterEach
    void close() {
        world.close();
    }

    @Test
    void aLaunchTakesASpareAtOnceThePoolRefillsAndTheUsedPodIsDestroyed() {
        Set<String> first = fill("1", TWO);

        world.launch(ADA, Choices.NONE);
        world.think();
        assertThat(world.state(ADA)).isEqualTo("Running");
        String used = world.pod(ADA).uid();
        assertThat(first).contains(used);

        world.stop(ADA);
        world.settle();
        assertThat(ready()).hasSize(2);
        assertThat(world.pods.everyPod()).map(Instance::uid).hasSize(2).doesNotContain(used);
    }

    @Test
    void aChangeInThePoolsFiguresHasNoRunningSessionLookedAtButAnEditHas() {
        fill("1", TWO);
        world.launch(ADA, Choices.NONE);
        world.settle();
        world.done().clear();

        world.launch(BOB, Choices.NONE);
        world.think();
        world.pass("3s");
        world.think();
        assertThat(world.catalog.find("web").orElseThrow().stored().status().warmPool.ready)
                .isEqualTo(1);
        assertThat(world.done()).contains(BOB.id()).doesNotContain(ADA.id());

        world.putApp("web", "2", TWO);
        world.think();
        assertThat(world.state(ADA)).isEqualTo("Running UpdateAvailable");
    }

    /** The controller dies between the two steps of a claim, and its last write arrives long after. */
    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5})
    void fiftyUsersShareTenSparesThoughTheControllerDiesJustAfterRecordingAClaim(long seed) {
        world.random.setSeed(seed);
        Set<String> spares = fill("1", "warmPool: {size: 10}");
        List<SessionKey> users =
                IntStream.range(0, 50).mapToObj(i -> key("user" + i, "web")).toList();
        users.forEach(user -> world.launch(user, Choices.NONE));
        List<Runnable> late = new ArrayList<>();
        world.gate = write -> {
            if (world.pods.all().size() >= 3 && halfClaimed().isPresent()) {
                late.add(write);
                throw new World.Death();
            }
            write.run();
        };
        assertThatThrownBy(world::think).isInstanceOf(World.Death.class);
        Session interrupted = halfClaimed().orElseThrow();

        world.gate = Runnable::run;
        world.restartController();
        world.think();
        late.forEach(Runnable::run);
        world.settle();

        assertThat(users).map(world::state).containsOnly("Running");
        assertThat(world.pod(interrupted.key()).uid()).isEqualTo(interrupted.status().instance);
        assertThat(users).allMatch(user -> world.pod(user).belongsTo(user.user()));
        assertThat(world.pods.all())
                .hasSize(50)
                .filteredOn(pod -> spares.contains(pod.uid()))
                .hasSize(10);
        assertThat(world.pods.all())
                .filteredOn(pod -> pod.stamp().warmName() == null)
                .hasSize(40);
        assertThat(ready()).hasSize(10);
    }

    @Test
    void aSpareThatDiesInTheMiddleOfAClaimCostsTheUserNothing() {
        fill("1", "warmPool: {size: 1}");
        world.launch(ADA, Choices.NONE);
        world.gate = write -> {
            if (halfClaimed().isPresent()) {
                world.pods.end(world.pods.spares().all().get(0), State.FAILED);
            }
            write.run();
        };

        world.settle();

        assertThat(world.state(ADA)).isEqualTo("Running");
        assertThat(world.pod(ADA).stamp().warmName()).isNull();
    }

    @ParameterizedTest
    @CsvSource({
        "     ,  ,      , staff, true",
        "large, 1, dark , staff, true",
        "small,  ,      , staff, false",
        "     , 2,      , staff, false",
        "     ,  , light, staff, false",
        "     ,  ,      , guest, false"
    })
    void onlyALaunchThatComesToTheDefaultsIsWarm(String tier, String tag, String theme, String group, boolean warm) {
        fill("1", TWO + """
                nodeTiers: [{name: large, authorizedGroups: [staff]}, {name: small}]
                userParams: [{name: theme, default: dark}]""");

        world.enrol(ADA.user(), group);
        world.launch(ADA, new Choices(tier, null, tag, theme == null ? Map.of() : Map.of("theme", theme)));
        world.settle();

        assertThat(world.state(ADA)).isEqualTo("Running");
        assertThat(world.pod(ADA).stamp().warmName() != null).isEqualTo(warm);
    }

    @Test
    void aQueuedSessionTakesNoSpareAndSparesTakeNoSeats() {
        fill("1", TWO + "maxSessions: 1");

        for (SessionKey key : List.of(ADA, BOB)) {
            world.launch(key, Choices.NONE);
            world.settle();
        }

        assertThat(List.of(world.state(ADA), world.state(BOB))).containsExactly("Running", "Queued AppFull");
        assertThat(ready()).hasSize(2);
    }

    @Test
    void aPoolRollsOverWithoutEmptying() {
        Set<String> old = fill("1", TWO);
        world.pods.onChange = pod -> assertThat(ready()).hasSizeGreaterThanOrEqualTo(2);

        assertThat(fill("2", TWO)).hasSize(2).doesNotContainAnyElementsOf(old);
    }

    @Test
    void duringARolloverAnEarlierSpareServesAnyoneButThoseWhoWereToldOfTheUpdate() {
        fill("1", TWO);
        world.launch(ADA, Choices.NONE);
        world.settle();
        world.putApp("web", "2", TWO);
        world.think();

        world.stop(ADA);
        world.think();
        world.pods.advance(world.pod(ADA));
        world.think();
        world.launch(ADA, Choices.NONE);
        world.launch(BOB, Choices.NONE);
        world.think();

        assertThat(world.state(BOB)).isEqualTo("Running UpdateAvailable");
        assertThat(world.pod(ADA).stamp().revision())
                .isEqualTo(world.views.of(BOB).newRevision());
    }

    @Test
    void earlierSparesMakeWayInTheEndForSuccessorsThatFindNoRoom() {
        fill("1", TWO);
        world.putApp("web", "2", TWO);
        world.think();

        world.pass("9m");
        world.think();
        assertThat(ready()).hasSize(2);

        world.pass("1m");
        world.think();
        assertThat(ready()).isEmpty();
    }

    @Test
    void aPoolFollowsItsSchedule() {
        fill("1", """
                warmPool:
                  size: 1
                  schedule: {timeZone: Europe/Berlin, windows: [{days: [Mon], from: "09:45", to: "11:00", size: 25}]}""");
        List<Integer> sizes = new ArrayList<>();

        for (String time : List.of("44m", "1m", "74m", "1m", "23h")) {
            world.pass(time);
            world.settle();
            sizes.add(ready().size());
        }

        assertThat(sizes).containsExactly(1, 25, 25, 1, 1);
    }

    @Test
    void sparesThatKeepCrashingAreTriedOneAtATimeEverMoreSlowlyAndTheAppSaysWhy() {
        world.putApp("web", "1", "warmPool: {size: 5}");
        Set<String> tried = new HashSet<>();
        for (int second = 0; second < 600; second++) {
            world.think();
            for (Instance spare : world.pods.everyPod()) {
                tried.add(spare.uid());
                if (spare.alive()) {
                    world.pods.end(spare, State.FAILED);
                } else {
                    world.pods.advance(spare);
                }
            }
            world.pass("1s");
        }
        assertThat(tried).hasSizeBetween(5 + 5, 5 + 10);
        assertThat(poolStatus())
                .isEqualTo("{'message':'It ended.','outdated':0,'ready':0,'reason':'Crashed','size':5}");

        world.pass("5m");
        world.settle();
        assertThat(poolStatus()).isEqualTo("{'outdated':0,'ready':5,'size':5}");
    }

    @Test
    void aMistakeInTheAppKeepsItsPoolAndDisablingOrDeletingItDoesNot() {
        Set<String> spares = fill("1", TWO);

        assertThat(fill("2", TWO + "maxAge: soon")).isEqualTo(spares);
        assertThat(fill("1", TWO + "disabled: true")).isEmpty();
        assertThat(fill("1", TWO)).hasSize(2);

        world.store.apps().delete(world.store.apps().get("web").orElseThrow());
        world.restartController();
        world.settle();
        assertThat(world.pods.everyPod()).isEmpty();
    }

    private Set<String> fill(String tag, String spec) {
        world.putApp("web", tag, spec);
        world.settle();
        return ready();
    }

    private Set<String> ready() {
        return world.pods.spares().all().stream()
                .filter(spare -> spare.state() == State.STARTED)
                .map(Instance::uid)
                .collect(Collectors.toSet());
    }

    private Optional<Session> halfClaimed() {
        return world.index.all().stream()
                .filter(session -> ready().contains(session.status().instance))
                .findFirst();
    }

    private String poolStatus() {
        world.pass("3s");
        world.think();
        PoolStatus status = world.store.apps().get("web").orElseThrow().status().warmPool;
        return Json.text(Json.convert(status, TreeMap.class)).replace('"', '\'');
    }
}

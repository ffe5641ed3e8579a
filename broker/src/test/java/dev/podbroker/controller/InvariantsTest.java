package dev.podbroker.controller;

import static dev.podbroker.controller.World.key;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.catalog.Choices;
import dev.podbroker.catalog.Refusal;
import dev.podbroker.catalog.RefusedException;
import dev.podbroker.crds.Phase;
import dev.podbroker.crds.SessionSpec;
import dev.podbroker.session.Instance;
import dev.podbroker.session.Instance.State;
import dev.podbroker.session.Session;
import dev.podbroker.session.SessionKey;
import dev.podbroker.session.Stamp;
import dev.podbroker.store.StoreException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.RandomDistribution;
import net.jqwik.api.Tuple;

/**
 * Plays random histories against the real controller, while a {@link Referee} checks that only a request deletes a
 * home, that a session has one pod and a pod one user, that no edit or restart stops a pod, and that limits hold.
 */
class InvariantsTest {
    private static final List<String> USERS = List.of("ada", "bob", "cy", "dee");
    private static final List<String> APPS = List.of("pooled", "homely", "plain");
    private static final String TIERS = "nodeTiers: [{name: small}, {name: gpu, nodeLabel: a100}]\n";
    private static final int PER_USER = 2;
    private static final int POOLED = 3;
    private static final int GPUS = 1;
    private static final int TOTAL = 5;

    enum Kind {
        LAUNCH(14),
        APPLY(4),
        RESTART(2),
        STOP(6),
        DELETE_SESSION(1),
        DELETE_HOME(2),
        EDIT(5),
        BREAK_APP(1),
        DELETE_APP(1),
        KILL_POD(3),
        MOVE_PODS(10),
        WAIT(3),
        WORK(10),
        SETTLE(4),
        RESTART_CONTROLLER(2),
        /** The controller works until, at one of its next writes, something happens. */
        DIE_BEFORE_A_WRITE(4),
        DIE_AFTER_A_WRITE(3),
        FAIL_A_WRITE(2),
        LOSE_A_REPLY(2),
        BE_OVERTAKEN(5);

        private final int weight;

        Kind(int weight) {
            this.weight = weight;
        }
    }

    /** {@code pick} chooses whom or what it happens to. */
    record Event(Kind kind, int pick) {
        SessionKey session() {
            return key(USERS.get(pick % USERS.size()), app());
        }

        String app() {
            return APPS.get(pick / USERS.size() % (APPS.size() + 1) % APPS.size());
        }

        int variant(int among) {
            return pick / (USERS.size() * (APPS.size() + 1)) % among;
        }
    }

    private World world;
    private Referee referee;

    @Provide
    Arbitrary<List<Event>> histories() {
        Arbitrary<Kind> kinds = Arbitraries.frequency(Stream.of(Kind.values())
                .map(kind -> Tuple.of(kind.weight, kind))
                .toList());
        Arbitrary<Integer> picks =
                Arbitraries.integers().between(0, 959).withDistribution(RandomDistribution.uniform());
        return Combinators.combine(kinds, picks)
                .as(Event::new)
                .list()
                .ofMaxSize(150)
                .withSizeDistribution(RandomDistribution.uniform());
    }

    @Property(tries = 300, seed = "20301")
    void promisesHoldWhateverHappens(@ForAll("histories") List<Event> history, @ForAll byte schedule) {
        try (World opened = new World(World.limits(PER_USER, TOTAL, Map.of("a100", GPUS)), schedule)) {
            world = opened;
            referee = new Referee(world, limits());
            APPS.forEach(app -> putApp(app, "0", 2, ""));
            world.settle();
            for (Event event : history) {
                play(event);
                referee.look();
            }
            for (String pause : List.of("6m", "6m", "6m")) {
                world.settle();
                pass(pause);
            }
            world.settle();
            referee.lookAtRest();
            nobodyWaitsWhileThereIsRoom();
        }
    }

    private void play(Event event) {
        SessionKey key = event.session();
        switch (event.kind()) {
            case LAUNCH -> launch(event);
            case APPLY -> world.apply(key, spec -> spec.state = SessionSpec.State.RUNNING);
            case RESTART -> {
                referee.mayStop(key.id());
                world.index
                        .find(key)
                        .ifPresent(session -> world.apply(
                                key, spec -> spec.run = Math.max(session.run(), session.admittedRun()) + 1));
            }
            case STOP -> {
                referee.mayStop(key.id());
                world.stop(key);
            }
            case DELETE_SESSION -> {
                referee.mayStop(key.id());
                world.store.sessions().get(key.id()).ifPresent(world.store.sessions()::delete);
            }
            case DELETE_HOME -> deleteHome(key(USERS.get(event.pick() % USERS.size()), "homely"));
            case EDIT -> putApp(event.app(), "t" + event.variant(3), 1 + event.variant(4), "");
            case BREAK_APP -> putApp(event.app(), "0", 2, event.variant(2) == 0 ? "maxAge: x" : "authorizedUsers: []");
            case DELETE_APP -> {
                USERS.forEach(user -> referee.mayStop(key(user, event.app()).id()));
                world.store.apps().get(event.app()).ifPresent(world.store.apps()::delete);
            }
            case KILL_POD -> killPod(event);
            case MOVE_PODS ->
                world.pods.everyPod().stream()
                        .filter(pod -> world.random.nextBoolean())
                        .forEach(world.pods::advance);
            case WAIT -> pass(List.of("1s", "6s", "1m", "20m").get(event.variant(4)));
            case WORK -> IntStream.rangeClosed(0, event.variant(12)).forEach(task -> world.step());
            case SETTLE -> world.settle();
            case RESTART_CONTROLLER -> world.restartController();
            case DIE_BEFORE_A_WRITE ->
                atAWrite(event, write -> {
                    throw new World.Death();
                });
            case DIE_AFTER_A_WRITE ->
                atAWrite(event, write -> {
                    write.run();
                    throw new World.Death();
                });
            case FAIL_A_WRITE ->
                atAWrite(event, write -> {
                    throw new StoreException("refused", null);
                });
            case LOSE_A_REPLY ->
                atAWrite(event, write -> {
                    write.run();
                    throw new StoreException("timed out", null);
                });
            case BE_OVERTAKEN ->
                atAWrite(event, write -> {
                    play(new Event(event.variant(3) == 0 ? Kind.STOP : Kind.LAUNCH, event.pick() + 1));
                    world.think();
                    write.run();
                });
        }
    }

    private void atAWrite(Event event, Consumer<Runnable> mishap) {
        launch(event);
        AtomicInteger writesBefore = new AtomicInteger(event.variant(5));
        world.gate = write -> {
            if (writesBefore.getAndDecrement() == 0) {
                mishap.accept(write);
            } else {
                write.run();
            }
        };
        try {
            while (writesBefore.get() >= 0 && world.step()) {
                referee.look();
            }
        } catch (World.Death e) {
            world.restartController();
        } finally {
            world.gate = Runnable::run;
        }
    }

    private void launch(Event event) {
        try {
            world.launch(event.session(), new Choices(event.variant(4) == 0 ? "gpu" : "small", null, null, Map.of()));
        } catch (RefusedException e) {
            assertThat(e.refusal().kind()).isNotEqualTo(Refusal.Kind.INVALID);
        }
    }

    private void deleteHome(SessionKey key) {
        String uid = world.pods.homeUids().get(key.id());
        if (uid != null) {
            referee.mayStop(key.id());
            referee.mayDelete(uid);
            world.apply(key, spec -> {
                spec.state = SessionSpec.State.STOPPED;
                spec.deleteHome = uid;
            });
        }
    }

    private void killPod(Event event) {
        List<Instance> pods = world.pods.everyPod();
        if (!pods.isEmpty()) {
            Instance pod = pods.get(event.pick() % pods.size());
            referee.mayStop(pod.sessionId());
            world.pods.end(
                    pod,
                    List.of(State.FAILED, State.LOST, State.EXITED, State.TERMINATING)
                            .get(event.variant(4)));
        }
    }

    private void pass(String time) {
        world.pass(time);
        referee.look();
    }

    private void putApp(String name, String tag, int spares, String more) {
        String own = switch (name) {
            case "pooled" -> "warmPool: {size: " + spares + "}\nmaxSessions: " + POOLED + "\n";
            case "homely" -> "home: {}\nidle: {timeout: 15m}\n";
            default -> "";
        };
        world.putApp(name, tag, TIERS + own + more);
    }

    private void nobodyWaitsWhileThereIsRoom() {
        for (Session session : world.index.all()) {
            boolean faulty = world.catalog
                    .find(session.key().app())
                    .flatMap(app -> app.fault())
                    .isPresent();
            if (session.phase() == Phase.QUEUED && faulty) {
                assertThat(session.status().reason).isEqualTo("InvalidApp");
            } else if (session.phase() == Phase.QUEUED) {
                String user = session.key().user().address();
                assertThat(count(stamp -> true) >= TOTAL
                                || count(stamp -> stamp.user().equals(user)) >= PER_USER
                                || ("gpu".equals(session.spec().nodeTier)
                                        && count(stamp -> "gpu".equals(stamp.tier())) >= GPUS)
                                || (session.key().app().equals("pooled")
                                        && count(stamp -> stamp.app().equals("pooled")) >= POOLED))
                        .as("whether %s waits for a limit that is reached", session.id())
                        .isTrue();
            }
        }
    }

    private long count(Predicate<Stamp> counts) {
        return world.pods.all().stream().map(Instance::stamp).filter(counts).count();
    }

    private static Map<Predicate<Stamp>, Integer> limits() {
        Map<Predicate<Stamp>, Integer> limits = new LinkedHashMap<>();
        limits.put(stamp -> true, TOTAL);
        limits.put(stamp -> stamp.app().equals("pooled"), POOLED);
        limits.put(stamp -> "gpu".equals(stamp.tier()), GPUS);
        USERS.forEach(user -> limits.put(stamp -> stamp.user().startsWith(user + "@"), PER_USER));
        return limits;
    }
}

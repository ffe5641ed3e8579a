package dev.podbroker.cluster;

import static dev.podbroker.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.testing.Client;
import java.io.IOException;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/**
 * Users at work while something fails. Residents keep one session, with a stream open and requests under way, and
 * nothing of theirs may ever fail. Commuters launch, save a file and stop, again and again.
 */
final class DrillCrowd {
    private static final int SERVICE_RESTART = 1012;

    final List<DrillUser> residents;
    final List<DrillUser> commuters;
    final AtomicInteger requests = new AtomicInteger();
    final AtomicInteger roundTrips = new AtomicInteger();
    /** Streams that a gateway closed with 1012. */
    final AtomicInteger reconnects = new AtomicInteger();
    /** What commuters were refused while that was excused. */
    final Queue<String> refusals = new ConcurrentLinkedQueue<>();

    private final Queue<String> faults = new ConcurrentLinkedQueue<>();
    private final Map<String, AtomicInteger> progress = new ConcurrentHashMap<>();
    private final List<Thread> threads = new ArrayList<>();
    private volatile CountDownLatch over = new CountDownLatch(0);
    private volatile boolean excused;

    private interface Round {
        void run() throws IOException;
    }

    /** Half of each kind use the cold app, and half the warm one. */
    DrillCrowd(Client front, DrillApps apps, int residentCount, int commuterCount) {
        residents = users(front, apps, residentCount);
        commuters = users(front, apps, commuterCount);
    }

    /** Returns once everybody is at work. A crowd that has finished can start again, with the files that it saved. */
    void start() {
        over = new CountDownLatch(1);
        excused = false;
        List.of(requests, roundTrips, reconnects).forEach(count -> count.set(0));
        refusals.clear();
        faults.clear();
        residents.forEach(DrillUser::askToLaunch);
        for (DrillUser user : residents) {
            user.launch();
            String pod = user.save();
            // Each stream is a new connection, so this reaches every gateway.
            eventually().ignoreException(DrillUser.RefusedException.class).untilAsserted(() -> {
                for (int i = 0; i < 4; i++) {
                    user.stream("/").close();
                }
            });
            repeat(user + " calls", Duration.ofMillis(200), () -> {
                assertThat(user.visit()).as("the pod of %s", user).isEqualTo(pod);
                requests.incrementAndGet();
                advance(user + " calls");
            });
            repeat(user + " streams", Duration.ofMillis(100), () -> stream(user));
        }
        commuters.forEach(user -> repeat(user + " commutes", Duration.ofSeconds(1), () -> commute(user)));
        awaitProgress("calls", "streams");
    }

    /** From now on commuters may be refused, until {@link #awaitRecovery}. */
    void excuseRefusals() {
        excused = true;
    }

    /** Waits until every commuter has made a round trip, and excuses nothing after that. */
    void awaitRecovery() {
        awaitProgress("commutes");
        excused = false;
    }

    /** Waits until everybody is served again, sends them home, and fails if anything went wrong for anybody. */
    void finish() {
        try {
            awaitProgress("calls", "streams", "commutes");
        } finally {
            disperse();
        }
        assertThat(faults).as("what users met").isEmpty();
    }

    /** Commuters end their round trip first, and residents' sessions run on. */
    void disperse() {
        over.countDown();
        eventually().atMost(Duration.ofMinutes(5)).until(() -> threads.stream().noneMatch(Thread::isAlive));
        threads.clear();
    }

    @Override
    public String toString() {
        return "%s requests, %s launches and stops, %s streams closed with 1012, %s refusals excused"
                .formatted(requests, roundTrips, reconnects, refusals.size());
    }

    private void stream(DrillUser user) throws IOException {
        try (DrillStream stream = user.stream("/")) {
            while (over.getCount() > 0) {
                int code = stream.read();
                if (code != DrillStream.DATA) {
                    assertThat(code).as("the close code").isEqualTo(SERVICE_RESTART);
                    reconnects.incrementAndGet();
                    return;
                }
                advance(user + " streams");
            }
        }
    }

    private void commute(DrillUser user) {
        boolean mayBeRefused = excused;
        try {
            user.launch();
            user.save();
            user.stop();
            roundTrips.incrementAndGet();
            advance(user + " commutes");
        } catch (DrillUser.RefusedException e) {
            if (!mayBeRefused && !excused) {
                throw e;
            }
            refusals.add(e.getMessage());
        }
    }

    private void repeat(String name, Duration pause, Round round) {
        progress.put(name, new AtomicInteger());
        CountDownLatch end = over;
        Thread thread = new Thread(
                () -> {
                    try {
                        do {
                            attempt(name, round);
                        } while (!end.await(pause.toMillis(), TimeUnit.MILLISECONDS));
                    } catch (InterruptedException e) {
                        Thread.currentThread().interrupt();
                    }
                },
                name);
        thread.setDaemon(true);
        threads.add(thread);
        thread.start();
    }

    private void attempt(String name, Round round) {
        try {
            round.run();
        } catch (IOException | RuntimeException | AssertionError e) {
            faults.add(LocalTime.now(ZoneOffset.UTC) + " " + name + ": " + e);
        }
    }

    private void advance(String name) {
        progress.get(name).incrementAndGet();
    }

    private void awaitProgress(String... kinds) {
        Map<String, Integer> before = new ConcurrentHashMap<>();
        for (String kind : kinds) {
            progress.keySet().stream()
                    .filter(name -> name.endsWith(kind))
                    .forEach(name -> before.put(name, progress.get(name).get()));
        }
        eventually()
                .failFast(() -> assertThat(faults).as("what users met").isEmpty())
                .untilAsserted(() -> before.forEach(
                        (name, count) -> assertThat(progress.get(name)).as(name).hasValueGreaterThan(count)));
    }

    private static List<DrillUser> users(Client front, DrillApps apps, int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> new DrillUser(front, i % 2 == 0 ? apps.cold() : apps.warm(), i % 2 == 0))
                .toList();
    }
}

package dev.podbroker.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.podbroker.catalog.Catalog;
import dev.podbroker.crds.Phase;
import dev.podbroker.crds.SessionSpec;
import dev.podbroker.crds.SessionStatus;
import dev.podbroker.gateway.Scripted.Call;
import dev.podbroker.session.Backend;
import dev.podbroker.session.Instance;
import dev.podbroker.session.SessionIndex;
import dev.podbroker.store.Shelf;
import dev.podbroker.store.StoreException;
import dev.podbroker.store.Stored;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ActivityTest {
    private static final Duration QUARTER = Duration.ofMinutes(15);

    @RegisterExtension
    static final Rig rig = Rig.byPath();

    private final List<Target> targets = new ArrayList<>();
    private final Set<String> unwritable = new HashSet<>();
    private Instant now = Instant.now().plus(1, ChronoUnit.DAYS).truncatedTo(ChronoUnit.SECONDS);

    /** Such an app is recorded as if it slept after an hour, and the controller never races the tests' writes. */
    @BeforeAll
    static void neverSleep() throws IOException {
        rig.broker().putApp("app", Rig.APP + "idle: {timeout: '0'}\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            true  | GET    | Sec-Fetch-Mode: navigate; Sec-Fetch-Dest: document
            true  | GET    | Accept: text/html
            true  | POST   | Sec-Fetch-Mode: cors
            true  | DELETE | Accept: */*
            false | GET    | Sec-Fetch-Mode: cors; Accept: text/html
            false | GET    | Accept: */*
            false | GET    | Sec-Fetch-Mode: navigate; Sec-Fetch-Dest: iframe
            false | GET    | Sec-Fetch-Mode: navigate; Sec-Purpose: prefetch
            """)
    void visitsAndWritesCountButPollsDoNot(boolean counts, String method, String headers) throws IOException {
        Rig.Replica replica = rig.replica(Patience.USUAL, Clock.systemUTC());
        Scripted session = rig.run().through(replica);

        session.relay(session.request(method, "/", headers.split("; ", -1)));
        replica.gateway().close(); // Writes whatever it was holding back.

        assertThat(session.stored().activeAt().isPresent()).isEqualTo(counts);
    }

    @ParameterizedTest
    @CsvSource({"1, true", "2, true", "9, false", "10, false"})
    void onlyTheClientsDataFramesCount(int opcode, boolean counts) throws IOException {
        Rig.Replica replica = rig.replica(Patience.USUAL, Clock.systemUTC());
        Scripted session = rig.run().through(replica);
        Call call = session.openWebSocket();

        call.app().send(Frame.data("pixels").fromApp());
        Frame.read(call.client());
        call.client().send(new Frame(opcode, "x").fromClient());
        Frame.read(call.app());
        call.app().close();
        replica.gateway().close();

        assertThat(session.stored().activeAt().isPresent()).isEqualTo(counts);
    }

    @Test
    void anUploadCountsForAsLongAsItLasts() throws IOException {
        Scripted session = rig.run();
        Rig.Replica replica = rig.replica(Patience.USUAL, Clock.offset(Clock.systemUTC(), QUARTER));
        Call call = session.through(replica).call("POST", "/", "Content-Length: 100");
        Instant begun = await().until(() -> session.stored().activeAt(), Optional::isPresent)
                .orElseThrow();

        call.client().send("more");
        call.app().read(4);
        replica.gateway().close();

        assertThat(session.stored().activeAt().orElseThrow()).isAfter(begun);
    }

    @Test
    void thereIsOneWriteAQuarterAndTheLastBurstIsNotLost() throws IOException {
        Scripted session = rig.run();
        Target target = target(session);
        ActivityRecorder recorder = recorder();
        Instant first = now;

        for (int minute = 0; minute <= 10; minute++) {
            now = first.plus(minute, ChronoUnit.MINUTES);
            target.markUsed();
            recorder.sweep();
            assertThat(session.stored().activeAt()).contains(first);
        }
        Instant last = now;
        now = first.plus(QUARTER).minusSeconds(1);
        recorder.sweep();
        assertThat(session.stored().activeAt()).contains(first);

        now = first.plus(QUARTER);
        recorder.sweep();
        assertThat(session.stored().activeAt()).contains(last);

        now = last.plus(QUARTER);
        target.markUsed();
        recorder.sweep();
        assertThat(session.stored().activeAt()).contains(last);
    }

    @Test
    void useThatIsHeldBackOutlivesThePod() throws IOException {
        String sleepless = "idle: {timeout: '0'}\n";
        rig.broker().putApp("evicted", Rig.APP + sleepless);
        Scripted session = rig.run("evicted", rig.newUser());
        Target target = target(session);
        ActivityRecorder recorder = recorder();
        Instant first = now;
        target.markUsed();
        recorder.sweep();
        now = first.plusSeconds(60);
        target.markUsed();
        recorder.sweep();

        rig.broker().putApp("evicted", Rig.APP + "  readinessPath: never\n" + sleepless);
        rig.bean(Backend.class).workloads().stop(session.instance());
        await().atMost(Wire.LONGEST_WAIT).until(() -> session.stored().phase() == Phase.STARTING);
        now = first.plus(QUARTER);

        await().atMost(Wire.LONGEST_WAIT).untilAsserted(() -> {
            recorder.sweep();
            assertThat(session.stored().activeAt()).contains(first.plusSeconds(60));
        });
    }

    @Test
    void aPodsWordSharesTheOneWriteAQuarterWithTraffic() throws IOException {
        Scripted session = rig.run();
        Target target = target(session);
        ActivityRecorder recorder = recorder();
        Instant first = now;
        target.markUsed();
        recorder.sweep();

        now = first.plusSeconds(60);
        recorder.takeWord(session.instance());
        recorder.sweep();
        assertThat(session.stored().activeAt()).contains(first);

        now = first.plus(QUARTER);
        recorder.sweep();
        assertThat(session.stored().activeAt()).contains(first.plusSeconds(60));
    }

    @Test
    void aWriteThatFailsIsMadeLaterAndHoldsUpNoOther() throws IOException {
        List<Scripted> sessions = List.of(rig.run(), rig.run());
        ActivityRecorder recorder = recorder();
        sessions.forEach(this::target);

        for (Scripted failing : sessions) {
            Instant used = now;
            targets.forEach(Target::markUsed);
            unwritable.add(failing.stored().stored().name());
            recorder.sweep();
            assertThat(sessions)
                    .filteredOn(each -> !each.stored().activeAt().equals(Optional.of(used)))
                    .containsExactly(failing);

            unwritable.clear();
            now = now.plusSeconds(10);
            recorder.sweep();
            assertThat(failing.stored().activeAt()).contains(used);
            now = now.plus(QUARTER);
        }
    }

    @Test
    void aUsedSessionStaysUpWhileAnUnusedOneSleeps() throws IOException {
        rig.broker().putApp("drowsy", Rig.APP + "idle: {timeout: 5s}\n");
        Scripted used = rig.run("drowsy", rig.newUser());
        Scripted polled = rig.run("drowsy", rig.newUser());
        Call stream = used.openWebSocket();
        Call watching = polled.openWebSocket();

        await().atMost(Duration.ofMinutes(1)).until(() -> {
            stream.client().send(Frame.data("key").fromClient());
            watching.client().send(Frame.PONG.fromClient());
            return polled.phase() == Phase.SLEEPING;
        });

        assertThat(used.phase()).isEqualTo(Phase.RUNNING);
        assertThat(used.stored().activeAt()).isPresent();
        assertThat(watching.client().readToEnd()).endsWith(Frame.close(1001).fromApp());
    }

    private Target target(Scripted session) {
        Instance instance = session.instance();
        Target target = new Target(
                instance, instance.address(), rig.bean(Backend.class).keys().keys());
        targets.add(target);
        return target;
    }

    /** Over the real store, which refuses to annotate the {@link #unwritable}. */
    @SuppressWarnings("unchecked")
    private ActivityRecorder recorder() {
        Shelf<SessionSpec, SessionStatus> real = rig.bean(Backend.class).store().sessions();
        Object shelf = Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Shelf.class}, (self, method, arguments) -> {
                    if (arguments[0] instanceof Stored<?, ?> stored && unwritable.contains(stored.name())) {
                        throw new StoreException("denied by a webhook", null);
                    }
                    try {
                        return method.invoke(real, arguments);
                    } catch (ReflectiveOperationException e) {
                        throw e.getCause();
                    }
                });
        InstantSource time = () -> now;
        return new ActivityRecorder(
                (Shelf<SessionSpec, SessionStatus>) shelf,
                rig.bean(SessionIndex.class),
                rig.bean(Catalog.class),
                () -> targets,
                time.withZone(ZoneOffset.UTC));
    }
}

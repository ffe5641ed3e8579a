package dev.podbroker.cluster;

import static dev.podbroker.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.settings.FairUse;
import dev.podbroker.testing.Client;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** One user who takes all that the gateways will give, and checks from outside that each stops at its limit. */
final class Flooder implements AutoCloseable {
    private static final String TAKEN = "200";
    private static final String PACED = "429 TooManyChanges";
    private static final String FULL = "429 TooManyUserConnections";
    private static final String CLOSED = "closed while idle";

    private final FairUse limits;
    private final DrillUser user;
    private final List<Client> gateways;
    /** A warm session and several cold ones. The user's own cold session keeps running, for the streams. */
    private final List<String> sessions;

    private final List<RawCall> held = new ArrayList<>();
    private final Map<String, Integer> answers = new ConcurrentHashMap<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<Future<?>> launchers = new ArrayList<>();
    private long began;
    private volatile boolean over;

    Flooder(DrillRig rig, FairUse limits, int namedSessions) {
        this.limits = limits;
        user = rig.coldUser();
        gateways = rig.gateways.stream()
                .map(gateway -> gateway.broker().client().as(user.person.address()))
                .toList();
        sessions = Stream.concat(
                        Stream.of(rig.apps.warm()),
                        Stream.iterate(1, n -> n + 1).limit(namedSessions).map(n -> user.app + "?name=n" + n))
                .map(session -> "/api/v1/sessions/" + session)
                .toList();
        user.launch();
        user.save();
    }

    /** Launches and stops through every gateway, heeding no Retry-After, until {@link #relent}. */
    void floodLaunches() {
        began = System.nanoTime();
        String neverLaunched = "/api/v1/sessions/" + user.app + "?name=never";
        for (Client gateway : gateways) {
            for (String session : sessions) {
                launchers.add(threads.submit(() -> {
                    for (int turn = 0; !over; turn++) {
                        answers.merge(change(gateway, turn % 2 == 0 ? "PUT" : "DELETE", session), 1, Integer::sum);
                        // These write nothing, so the limit is met even where the API server is slower than it.
                        for (int idle = 0; idle < 4; idle++) {
                            answers.merge(change(gateway, "DELETE", neverLaunched), 1, Integer::sum);
                        }
                    }
                }));
            }
        }
        eventually()
                .atMost(Duration.ofMinutes(1))
                .untilAsserted(() -> assertThat(answers).containsKey(PACED));
    }

    /** Opens twice as many streams as may stall, whose app sends all it can, and reads none. */
    void stallStreams() throws IOException {
        for (Client gateway : gateways) {
            Client session = gateway.at(user.url());
            assertThat(session.with("Prefer", "wait=120").get("/").status()).isEqualTo(200);
            List<RawCall> streams = new ArrayList<>();
            for (int i = 0; i < 2 * limits.stalledConnections(); i++) {
                streams.add(hold(RawCall.webSocket(session, "/fast")));
                assertThat(streams.get(i).status()).isEqualTo(101);
            }
            awaitSurvivors(streams, limits.stalledConnections());
        }
    }

    /** Opens connections that never sign in, from an address of their own. */
    void openAnonymously() throws IOException {
        for (Client gateway : gateways) {
            List<RawCall> strangers = new ArrayList<>();
            for (int i = 0; i < 2 * limits.anonymousConnections(); i++) {
                strangers.add(hold(new RawCall("127.0.0.2", gateway.port())));
            }
            awaitSurvivors(strangers, limits.anonymousConnections());
        }
    }

    /** Opens requests whose body never comes, until one is refused. The other floods hold some of the places. */
    void fillConnections() throws IOException {
        // Many at a time, since the gateway holds the first for only 30 s. Too many would count as strangers.
        int atOnce = limits.anonymousConnections() / 16;
        for (Client gateway : gateways) {
            long start = System.nanoTime();
            int sent = 0;
            int admitted = 0;
            while (admitted == sent && admitted <= limits.connections()) {
                admitted += holdRequests(gateway, atOnce);
                sent += atOnce;
            }
            long seconds = Duration.ofNanos(System.nanoTime() - start).toSeconds();
            System.out.printf("Drill: %d connections were admitted in %d s%n", admitted, seconds);
            assertThat(admitted)
                    .as("connections admitted in %d s", seconds)
                    .isBetween(
                            limits.connections() - limits.stalledConnections() - 2 * sessions.size(),
                            limits.connections());
        }
    }

    /** Ends the flood, checks its answers, and shows that the user is served again and has lost nothing. */
    void relent() throws InterruptedException, ExecutionException {
        close();
        for (Future<?> launcher : launchers) {
            launcher.get();
        }
        double minutes = (double) (System.nanoTime() - began) / TimeUnit.MINUTES.toNanos(1);
        assertThat(answers.keySet()).contains(TAKEN, PACED).isSubsetOf(TAKEN, PACED, FULL, CLOSED);
        assertThat(answers.get(TAKEN)).as("changes taken").isLessThanOrEqualTo((int)
                (gateways.size() * limits.changesPerMinute() * (1 + minutes)));
        for (String session : sessions) {
            eventually().until(() -> change(gateways.get(0), "DELETE", session), TAKEN::equals);
        }
        eventually()
                .pollInterval(Duration.ofMillis(200))
                .ignoreException(DrillUser.RefusedException.class)
                .untilAsserted(user::visit);
    }

    @Override
    public void close() {
        over = true;
        threads.shutdown();
        held.forEach(RawCall::close);
        held.clear();
    }

    @Override
    public String toString() {
        return "the flood's launches and stops got " + answers;
    }

    /** Returns how many were admitted. */
    private int holdRequests(Client gateway, int count) throws IOException {
        List<RawCall> calls = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            calls.add(hold(RawCall.of(gateway.with("Content-Length", "1"), "GET", "/api/v1/sessions")));
        }
        int admitted = 0;
        for (RawCall call : calls) {
            int status = call.status();
            assertThat(status).isIn(200, 429);
            admitted += status == 200 ? 1 : 0;
        }
        return admitted;
    }

    private RawCall hold(RawCall call) {
        held.add(call);
        return call;
    }

    private static String change(Client gateway, String method, String session) {
        try {
            Client.Reply reply = gateway.send(method, session, null);
            if (reply.status() == 429) {
                assertThat(reply.header("Retry-After")).matches("[1-9][0-9]*");
            }
            return reply.status() == 200 ? TAKEN : reply.refusal();
        } catch (UncheckedIOException e) {
            return CLOSED;
        }
    }

    private static void awaitSurvivors(List<RawCall> calls, int most) {
        eventually().untilAsserted(() -> {
            List<RawCall> reset = calls.stream().filter(RawCall::wasReset).toList();
            reset.forEach(RawCall::close);
            calls.removeIf(Set.copyOf(reset)::contains);
            assertThat(calls.size()).as("connections left open").isBetween(1, most);
        });
    }
}

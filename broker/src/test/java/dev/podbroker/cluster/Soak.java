package dev.podbroker.cluster;

import static dev.podbroker.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.catalog.Durations;
import dev.podbroker.testing.Client;
import dev.podbroker.testing.Jar;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.ToLongFunction;
import org.assertj.core.api.SoftAssertions;

/** A steady load of clients that behave and clients that do not, under which no replica may grow. */
final class Soak {
    private static final int ROUNDS_PER_COMMUTE = 20;
    /** Between two samples, however slow the machine. */
    private static final int FEWEST_ROUNDS = 4;
    /** A shorter soak ends while classes still load and pools still fill, and is allowed four times the growth. */
    private static final Duration LONG = Duration.ofMinutes(10);

    private record Measure(String name, ToLongFunction<Vitals> value, long allowed) {}

    private static final List<Measure> MEASURES = List.of(
            new Measure("KiB of heap", Vitals::heap, 1024),
            new Measure("KiB of buffers", Vitals::buffers, 2048),
            new Measure("KiB resident", Vitals::resident, 16 * 1024),
            new Measure("descriptors", Vitals::descriptors, 4),
            new Measure("threads", Vitals::threads, 8));

    private final DrillRig rig;
    private final Duration length;
    private final boolean isLong;
    private final DrillUser resident;
    private final List<DrillUser> commuters;
    private final Map<String, Broker> brokers = new LinkedHashMap<>();
    private final Map<String, List<Vitals>> samples = new LinkedHashMap<>();
    private final AtomicInteger rounds = new AtomicInteger();

    /** The rig must have been started with {@link Vitals#JVM_OPTIONS}. */
    Soak(DrillRig rig, Duration length) {
        this.rig = rig;
        this.length = length;
        isLong = length.compareTo(LONG) >= 0;
        resident = rig.coldUser();
        commuters = List.of(rig.warmUser(), rig.coldUser());
        rig.gateways.forEach(replica -> brokers.put("gateway " + brokers.size(), replica.broker()));
        DrillRig.Replica leader = rig.leader();
        rig.controllers.forEach(
                replica -> brokers.put(replica.equals(leader) ? "leader" : "standby", replica.broker()));
    }

    /** The first quarter warms up. The least of the first samples after it is then held against the least of the last. */
    void run() throws IOException {
        System.out.println("Soak: for " + Durations.format(length));
        int steps = isLong ? 9 : 1;
        resident.launch();
        resident.save();
        long start = System.nanoTime();
        try (DrillStream throughout = resident.stream("/")) {
            for (int step = 0; step <= steps; step++) {
                workUntil(
                        start + length.toNanos() / 4 + length.toNanos() * 3 / 4 / steps * step,
                        FEWEST_ROUNDS,
                        throughout);
                sample();
            }
            workUntil(System.nanoTime(), 1, throughout); // Netty reports a collected buffer when it next allocates.
        }
        System.out.printf("Soak: %d rounds in %d s%n", rounds.get(), (System.nanoTime() - start) / 1_000_000_000);
        judge(isLong ? 3 : 1, isLong ? 1 : 4);
        rig.invariants.check();
    }

    private void workUntil(long deadline, int fewestRounds, DrillStream throughout) {
        int enough = rounds.get() + fewestRounds;
        eventually()
                .forever()
                .pollInSameThread()
                .pollInterval(Duration.ofMillis(isLong ? 1000 : 100))
                .until(() -> {
                    int round = rounds.getAndIncrement();
                    if (round % ROUNDS_PER_COMMUTE == 0) {
                        commute(commuters.get(round / ROUNDS_PER_COMMUTE % commuters.size()));
                    }
                    for (DrillRig.Replica gateway : rig.gateways) {
                        visit(gateway.broker().client());
                    }
                    assertThat(throughout.catchUp()).isEqualTo(DrillStream.DATA);
                    return rounds.get() >= enough && System.nanoTime() - deadline >= 0;
                });
    }

    /** The stop ends a stream that is open. */
    private static void commute(DrillUser user) throws IOException {
        user.launch();
        user.save();
        try (RawCall stream = RawCall.webSocket(user.person.client().at(user.url()), "/")) {
            assertThat(stream.status()).isIn(101, 503); // This gateway may not have heard of the start yet.
            user.stop();
        }
    }

    /** Each raw call ends in a reset, in the middle of its request or its reply. */
    private void visit(Client gateway) throws IOException {
        Client launcher = gateway.as(resident.person.address());
        Client session = launcher.at(resident.url()).with("Prefer", "wait=120");
        assertThat(session.get("/").status()).isEqualTo(200);
        assertThat(launcher.with("Accept", "text/html").get("/").status()).isEqualTo(200);
        assertThat(launcher.session(resident.app).field("phase")).isEqualTo("Running");
        assertThat(gateway.get("/api/v1/apps").status()).isEqualTo(401);
        assertThat(gateway.as("other@example.com").at(resident.url()).get("/").status())
                .isBetween(403, 404);
        String events = "/api/v1/sessions/" + resident.app + "/events";
        try (RawCall head = new RawCall("127.0.0.1", gateway.port());
                RawCall upload = RawCall.of(session.with("Content-Length", "99999"), "POST", "/");
                RawCall body = RawCall.of(
                        launcher.with("Content-Length", "99999"), "PUT", "/api/v1/sessions/" + resident.app);
                RawCall garbage = new RawCall("127.0.0.1", gateway.port());
                RawCall follower = RawCall.of(launcher, "GET", events);
                RawCall download = RawCall.webSocket(session, "/burst")) {
            head.send("GET / HTTP/1.1\r\nHo");
            upload.send("x".repeat(100));
            body.send("{");
            assertThat(garbage.send("no request\r\n\r\n").status()).isEqualTo(400);
            assertThat(follower.status()).isEqualTo(200);
            assertThat(download.status()).isEqualTo(101);
            download.read(64 * 1024);
        }
    }

    private void sample() {
        brokers.forEach((name, broker) -> {
            Vitals now = Vitals.of(broker);
            samples.computeIfAbsent(name, first -> new ArrayList<>()).add(now);
            System.out.printf("Soak: round %d, %s: %s%n", rounds.get(), name, now);
        });
    }

    private void judge(int window, int lenience) throws IOException {
        SoftAssertions all = new SoftAssertions();
        for (String name : brokers.keySet()) {
            List<Vitals> taken = samples.get(name);
            keepHistogram(name + " first", taken.get(0));
            keepHistogram(name + " last", taken.get(taken.size() - 1));
            for (Measure measure : MEASURES) {
                long early = least(taken.subList(0, window), measure);
                long late = least(taken.subList(taken.size() - window, taken.size()), measure);
                all.assertThat(late - early)
                        .as("what %s gained on its %d %s", name, early, measure.name())
                        .isLessThanOrEqualTo(lenience * measure.allowed());
            }
            all.assertThat(brokers.get(name).output().lines().filter(line -> line.contains("LEAK:")))
                    .as("Netty's reports in the log of %s", name)
                    .isEmpty();
        }
        all.assertAll();
    }

    private static void keepHistogram(String name, Vitals vitals) throws IOException {
        Files.writeString(
                Jar.built().path().resolveSibling("soak-" + name.replace(' ', '-') + ".txt"), vitals.histogram());
    }

    private static long least(List<Vitals> some, Measure measure) {
        return some.stream().mapToLong(measure.value()).min().orElseThrow();
    }
}

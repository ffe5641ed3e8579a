package launch;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;

/** One cold launch at a time, beside a bare pod. */
final class Cold {
    private enum Kind {
        FLOOR,
        RETURNING,
        NEW;

        String series() {
            return "cold-" + name().toLowerCase(Locale.ROOT);
        }
    }

    private record Timed(Kind kind, double millis, double kubeletWait) {}

    private final Cluster cluster;
    private final Broker broker;
    private final BarePods bare;
    private final Samples samples;
    private final List<String> regular;

    Cold(Cluster cluster, Broker broker, BarePods bare, Samples samples) {
        this.cluster = cluster;
        this.broker = broker;
        this.bare = bare;
        this.samples = samples;
        this.regular = broker.newUsers(1);
    }

    void measure(int rounds, Random random) throws Exception {
        List<Kind> order = new ArrayList<>(List.of(Kind.values()));
        Map<Kind, List<Long>> gaps = new EnumMap<>(Kind.class);
        order.forEach(kind -> gaps.put(kind, KubeletCycle.gaps(rounds, random)));
        time(Kind.RETURNING); // Their first visit.
        time(Kind.FLOOR);

        List<Timed> all = new ArrayList<>();
        for (int round = 0; round < rounds; round++) {
            Collections.shuffle(order, random);
            for (Kind kind : order) {
                Thread.sleep(gaps.get(kind).get(round));
                Timed timed = time(kind);
                samples.add(kind.series(), timed.millis());
                all.add(timed);
            }
        }
        List<Double> badLuck =
                KubeletCycle.badLuck(all.stream().map(Timed::kubeletWait).toList());
        Map<Kind, List<Double>> evened = new EnumMap<>(Kind.class);
        for (int i = 0; i < all.size(); i++) {
            evened.computeIfAbsent(all.get(i).kind(), first -> new ArrayList<>())
                    .add(all.get(i).millis() - badLuck.get(i));
        }
        report(evened, random);
    }

    private void report(Map<Kind, List<Double>> evened, Random random) throws IOException {
        for (Kind kind : Kind.values()) {
            samples.addAll(kind.series() + "-evened", evened.get(kind));
        }
        for (Kind kind : List.of(Kind.RETURNING, Kind.NEW)) {
            Comparison comparison = new Comparison(evened.get(kind), evened.get(Kind.FLOOR));
            samples.addAll(kind.series() + "-share", comparison.excess());
            samples.addInterval(kind.series(), comparison.ratio(random));
        }
    }

    /** Returns once the pod is gone again. */
    private Timed time(Kind kind) throws Exception {
        List<String> users = kind == Kind.NEW ? broker.newUsers(1) : regular;
        Start start = kind == Kind.FLOOR ? bare.start(1) : broker.start(Manifests.APP, users);
        double wait = KubeletCycle.waitOf(start.pages().get(0), cluster);
        if (kind == Kind.FLOOR) {
            bare.stop();
        } else {
            broker.stopCold(users, start);
        }
        return new Timed(kind, start.millis(), wait);
    }
}

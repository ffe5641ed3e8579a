package dev.podbroker.selkies.cluster;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** Answers that cost a call, each remembered for a while. */
final class Recent<K, V> {

    /** Keys are kinds and verbs that admins' bundles name. Beyond this many, all are asked anew. */
    private static final int MOST_ANSWERS = 2000;

    private record Answer<V>(V value, Instant until) {}

    private final Map<K, Answer<V>> answers = new ConcurrentHashMap<>();
    private final Clock clock;
    private final Function<K, V> ask;
    private final Function<V, Duration> life;

    Recent(Clock clock, Function<K, V> ask, Function<V, Duration> life) {
        this.clock = clock;
        this.ask = ask;
        this.life = life;
    }

    V get(K key) {
        Answer<V> known = answers.get(key);
        if (known != null && clock.instant().isBefore(known.until())) {
            return known.value();
        }
        V value = ask.apply(key);
        if (answers.size() >= MOST_ANSWERS) {
            answers.clear();
        }
        answers.put(key, new Answer<>(value, clock.instant().plus(life.apply(value))));
        return value;
    }
}

package dev.podbroker.channel;

import java.time.Clock;
import java.time.Duration;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** Lets each signed call in once, and only while it is fresh. */
final class Replays {
    /** How far a call's time may be from ours, either way. */
    static final Duration FRESH = Duration.ofSeconds(60);

    /** Some 800 calls a second. Forgetting one early would let it in again, so beyond this calls are refused. */
    private static final int MOST_REMEMBERED = 100_000;

    private final Clock clock;

    /** When each nonce may be forgotten, soonest first. */
    private final Map<String, Long> seen = new LinkedHashMap<>();

    Replays(Clock clock) {
        this.clock = clock;
    }

    synchronized Optional<String> whyNot(Envelope call) {
        long now = clock.instant().getEpochSecond();
        if (Math.abs(now - call.time()) > FRESH.toSeconds()) {
            return Optional.of("its time is more than " + FRESH.toSeconds() + " s from the controller's");
        }
        Iterator<Long> oldest = seen.values().iterator();
        while (oldest.hasNext() && oldest.next() < now) {
            oldest.remove();
        }
        if (seen.size() >= MOST_REMEMBERED) {
            return Optional.of("there have been too many calls");
        }
        return seen.putIfAbsent(call.nonce(), now + 2 * FRESH.toSeconds()) == null
                ? Optional.empty()
                : Optional.of("it has been made before");
    }
}

package dev.podbroker.controller;

import dev.podbroker.catalog.Cause;
import dev.podbroker.session.Instance;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Collectors;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Mono;

/** Asks ready spares again now and then, since one may hang while it waits for a user. It never blocks. */
final class Checkups implements AutoCloseable {
    private static final Duration PAUSE = Duration.ofSeconds(30);
    private static final Duration PAUSE_AFTER_MISS = Duration.ofSeconds(5);

    /** One miss may be the network's or a busy node's. */
    private static final int MOST_MISSES = 3;

    private static final Cause HUNG =
            new Cause("NotAnswering", "The app stopped answering while it waited for a user.");

    private final Function<Instance, Mono<Boolean>> ask;
    private final Map<String, Checkup> byUid = new ConcurrentHashMap<>();

    /** The last question to one spare, and how many in a row it has left unanswered. */
    private record Checkup(String app, Instant askedAt, Disposable question, AtomicInteger misses) {
        boolean isDue(Instant now) {
            return question.isDisposed() && !now.isBefore(askedAt.plus(misses.get() == 0 ? PAUSE : PAUSE_AFTER_MISS));
        }
    }

    /** The answer of {@code ask} must come within a limit, and never be an error. */
    Checkups(Function<Instance, Mono<Boolean>> ask) {
        this.ask = ask;
    }

    /** Asks those of the app's ready spares that are due, and forgets any other of the app's. */
    void follow(String app, List<Instance> ready, Instant now) {
        Set<String> uids = ready.stream().map(Instance::uid).collect(Collectors.toSet());
        byUid.forEach((uid, checkup) -> {
            if (checkup.app().equals(app) && !uids.contains(uid)) {
                checkup.question().dispose();
                byUid.remove(uid);
            }
        });
        for (Instance spare : ready) {
            Checkup last = byUid.computeIfAbsent(
                    spare.uid(), uid -> new Checkup(app, now, Disposables.disposed(), new AtomicInteger()));
            if (last.isDue(now)) {
                AtomicInteger misses = last.misses();
                Disposable question =
                        ask.apply(spare).subscribe(answered -> misses.updateAndGet(n -> answered ? 0 : n + 1));
                byUid.put(spare.uid(), new Checkup(app, now, question, misses));
            }
        }
    }

    /** Whether the spare missed its last question, so that nobody should be given it. */
    boolean doubts(Instance spare) {
        return missesOf(spare) > 0;
    }

    /** The spare, with the cause for which it is to be discarded if it has stopped answering. */
    Instance judged(Instance spare) {
        return missesOf(spare) >= MOST_MISSES ? spare.with(spare.state(), HUNG) : spare;
    }

    @Override
    public void close() {
        byUid.values().forEach(checkup -> checkup.question().dispose());
    }

    private int missesOf(Instance spare) {
        Checkup checkup = byUid.get(spare.uid());
        return checkup == null ? 0 : checkup.misses().get();
    }
}

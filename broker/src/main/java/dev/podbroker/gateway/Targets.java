package dev.podbroker.gateway;

import dev.podbroker.identity.KeySource;
import dev.podbroker.session.Instance;
import dev.podbroker.session.Instances;
import dev.podbroker.session.SessionIndex;
import dev.podbroker.session.SessionKey;
import dev.podbroker.session.SessionViews;
import java.net.InetSocketAddress;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The instances that this gateway relays to. It watches them itself, and drops each as soon as it ends. */
final class Targets {
    private static final int GOING_AWAY = 1001;
    private static final int SERVICE_RESTART = 1012;

    private final SessionIndex index;
    private final SessionViews views;
    private final Instances instances;
    private final KeySource keys;
    private final Map<String, Target> bySession = new ConcurrentHashMap<>();

    Targets(SessionIndex index, SessionViews views, Instances instances, KeySource keys) {
        this.index = index;
        this.views = views;
        this.instances = instances;
        this.keys = keys;
        instances.watch(this::dropIfOver);
    }

    /** Null unless the session is running. */
    @Nullable
    Target find(SessionKey key) {
        Instance instance = index.find(key).flatMap(views::serving).orElse(null);
        InetSocketAddress address = instance == null ? null : instance.address();
        if (instance == null || address == null) {
            return null;
        }
        Target target = bySession.get(instance.sessionId());
        if (target == null || !target.is(instance)) {
            dropIfOver(instance.sessionId());
            target = bySession.computeIfAbsent(instance.sessionId(), id -> new Target(instance, address, keys.keys()));
            dropIfOver(instance.sessionId()); // The watch may have fired in between.
        } else if (!target.hasRoutesOf(instance)) {
            dropIfOver(instance.sessionId());
        }
        return target.is(instance) && !target.ended() ? target : null;
    }

    Collection<Target> all() {
        return bySession.values();
    }

    /** Tells every stream to come back, and gives that a moment to be sent. */
    void close() {
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(3);
        bySession.values().stream()
                .map(target -> target.end(SERVICE_RESTART))
                .toList()
                .forEach(closed -> closed.awaitUninterruptibly(deadline - System.nanoTime(), TimeUnit.NANOSECONDS));
    }

    private void dropIfOver(String sessionId) {
        Target target = bySession.get(sessionId);
        if (target == null) {
            return;
        }
        boolean runs = instances
                .find(sessionId)
                .filter(instance -> target.is(instance) && instance.state() == Instance.State.STARTED)
                .isPresent();
        if (!runs && bySession.remove(sessionId, target)) {
            var unused = target.end(GOING_AWAY);
        } else if (runs && target.table() != null) {
            followRoutes(target).forEach(gone -> {
                var unused = gone.end(GOING_AWAY);
            });
        }
    }

    /** Reads the instance under the lock, so that older routes never replace newer ones. */
    private List<Target> followRoutes(Target target) {
        synchronized (target) {
            return instances
                    .find(target.sessionId())
                    .filter(current -> target.is(current) && !target.hasRoutesOf(current))
                    .map(target::follow)
                    .orElse(List.of());
        }
    }
}

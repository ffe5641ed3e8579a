package dev.podbroker.controller;

import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Cause;
import dev.podbroker.session.Homes;
import dev.podbroker.session.Instance;
import dev.podbroker.session.Instance.State;
import dev.podbroker.session.Instances;
import dev.podbroker.session.Launch;
import dev.podbroker.session.SessionKey;
import dev.podbroker.session.Spares;
import dev.podbroker.session.Stamp;
import dev.podbroker.session.Workloads;
import dev.podbroker.store.StoreException;
import dev.podbroker.store.Subscription;
import dev.podbroker.store.Watchers;
import io.fabric8.kubernetes.api.model.Quantity;
import java.time.Clock;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Pods and homes in memory, for one thread. It promises only what an API server does, unique names and compare-and-set,
 * so that it hides no mistake of the controller's. Nothing changes state until a test says so.
 */
final class MemoryPods implements Instances, Workloads {
    private final Clock clock;
    private final Consumer<Runnable> gate;
    private final Map<String, Instance> byUid = new LinkedHashMap<>();
    private final Map<String, String> homeUids = new TreeMap<>();
    private final Watchers<String> sessionWatchers = new Watchers<>();
    private final Watchers<String> poolWatchers = new Watchers<>();
    private final Watchers<String> homeWatchers = new Watchers<>();
    private int made;

    /** Hears of each pod as it is after a change. */
    Consumer<Instance> onChange = pod -> {};

    MemoryPods(Clock clock, Consumer<Runnable> gate) {
        this.clock = clock;
        this.gate = gate;
    }

    List<Instance> everyPod() {
        return List.copyOf(byUid.values());
    }

    /** By session id. */
    Map<String, String> homeUids() {
        return Map.copyOf(homeUids);
    }

    /** A pending pod begins to answer, and a terminating one goes. */
    void advance(Instance pod) {
        if (pod.state() == State.PENDING) {
            put(new Instance(
                    pod.sessionId(),
                    pod.uid(),
                    pod.stamp(),
                    State.STARTED,
                    null,
                    null,
                    pod.createdAt(),
                    clock.instant(),
                    true));
        } else if (pod.state() == State.TERMINATING) {
            byUid.remove(pod.uid());
            announce(pod);
        }
    }

    void end(Instance pod, State state) {
        if (pod.alive()) {
            put(pod.with(state, state == State.TERMINATING ? null : new Cause("Crashed", "It ended.")));
        }
    }

    @Override
    public Optional<Instance> find(String sessionId) {
        return all().stream().filter(pod -> pod.sessionId().equals(sessionId)).findFirst();
    }

    @Override
    public Collection<Instance> all() {
        return byUid.values().stream().filter(pod -> !pod.isSpare()).toList();
    }

    @Override
    public Subscription watch(Consumer<String> changedSessionId) {
        return sessionWatchers.add(changedSessionId);
    }

    @Override
    public boolean synced() {
        return true;
    }

    @Override
    public Optional<Cause> whyUnfit(App app) {
        return Optional.empty();
    }

    @Override
    public void start(Launch launch) {
        gate.accept(() -> {
            if (byUid.values().stream().noneMatch(pod -> pod.name().equals(launch.name()))) {
                if (launch.app().spec().home != null) {
                    homeUids.putIfAbsent(launch.name(), "home-" + ++made);
                }
                Stamp stamp = launch.stamp(new Launch.Place("0.0.0.0", 80, null, "/app", ""));
                put(new Instance(
                        launch.name(),
                        "pod-" + ++made,
                        stamp,
                        State.PENDING,
                        null,
                        null,
                        clock.instant(),
                        null,
                        false));
            }
        });
    }

    @Override
    public void stop(Instance instance) {
        gate.accept(() -> terminate(instance, pod -> true));
    }

    @Override
    public Spares spares() {
        return new Spares() {
            @Override
            public List<Instance> all() {
                return byUid.values().stream().filter(Instance::isSpare).toList();
            }

            @Override
            public Subscription watch(Consumer<String> changedApp) {
                return poolWatchers.add(changedApp);
            }

            @Override
            public boolean claim(Instance claimed) {
                AtomicBoolean won = new AtomicBoolean();
                gate.accept(() -> {
                    Instance spare = byUid.get(claimed.uid());
                    if (spare != null && spare.isSpare() && spare.state() == State.STARTED) {
                        won.set(true);
                        put(claimed);
                        announce(spare);
                    }
                });
                return won.get();
            }

            @Override
            public void discard(Instance spare) {
                gate.accept(() -> terminate(spare, Instance::isSpare));
            }
        };
    }

    @Override
    public Homes homes() {
        return new Homes() {
            @Override
            public Optional<Volume> find(SessionKey key) {
                return Optional.ofNullable(homeUids.get(key.id())).map(uid -> new Volume(uid, null, null, null, false));
            }

            @Override
            public Subscription watch(Consumer<String> changedSessionId) {
                return homeWatchers.add(changedSessionId);
            }

            @Override
            public void delete(SessionKey key, String uid) {
                homeUids.remove(key.id(), uid);
                homeWatchers.announce(key.id());
            }

            @Override
            public void grow(SessionKey key, String uid, Quantity size) {
                throw new StoreException("These homes have no size", null);
            }
        };
    }

    private void terminate(Instance meant, Predicate<Instance> precondition) {
        Optional.ofNullable(byUid.get(meant.uid()))
                .filter(precondition)
                .ifPresent(pod -> put(pod.with(State.TERMINATING, null)));
    }

    void put(Instance pod) {
        byUid.put(pod.uid(), pod);
        onChange.accept(pod);
        announce(pod);
    }

    private void announce(Instance pod) {
        if (pod.isSpare()) {
            poolWatchers.announce(pod.stamp().app());
        } else {
            sessionWatchers.announce(pod.sessionId());
        }
    }
}

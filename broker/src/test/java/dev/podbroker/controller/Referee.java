package dev.podbroker.controller;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.catalog.App;
import dev.podbroker.crds.Phase;
import dev.podbroker.session.Instance;
import dev.podbroker.session.Instance.State;
import dev.podbroker.session.Session;
import dev.podbroker.session.Stamp;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Watches a {@link World}, and fails the moment that one of the design's promises is broken. */
final class Referee {
    private final World world;
    private final Map<Predicate<Stamp>, Integer> limits;
    private final Map<String, String> userOfPod = new HashMap<>();
    private final Set<String> homes = new HashSet<>();
    /** The pods that nothing has given cause to stop, by session id. */
    private final Map<String, String> untouchable = new HashMap<>();

    /** Each limit is given with the pods that it counts. */
    Referee(World world, Map<Predicate<Stamp>, Integer> limits) {
        this.world = world;
        this.limits = limits;
        world.pods.onChange = this::changed;
    }

    void mayStop(String sessionId) {
        untouchable.remove(sessionId);
    }

    void mayDelete(String homeUid) {
        homes.remove(homeUid);
    }

    /** For a moment at which the controller is in the middle of nothing. */
    void look() {
        Collection<String> existing = world.pods.homeUids().values();
        assertThat(existing.containsAll(homes))
                .as("homes %s, of which only a request deletes one, among %s", homes, existing)
                .isTrue();
        for (Session session : world.index.all()) {
            Optional<Instance> serving = world.views.serving(session);
            serving.ifPresent(pod -> assertThat(userOfPod.get(pod.uid()))
                    .isEqualTo(session.key().user().address()));
            boolean due = Session.parseTime(session.status().stopsAt)
                    .filter(time -> !time.isAfter(world.clock.instant()))
                    .isPresent();
            if (due) {
                mayStop(session.id());
            } else if (session.observed()
                    && world.catalog.find(session.key().app()).isPresent()) {
                serving.filter(pod -> pod.stamp().run() >= session.run())
                        .ifPresent(pod -> untouchable.put(session.id(), pod.uid()));
            }
        }
    }

    /** Once faults have ceased and time has passed, nothing is left half done. */
    void lookAtRest() {
        look();
        for (Session session : world.index.all()) {
            Phase phase = session.phase();
            assertThat(phase).as(session.id()).isNotIn(Phase.STARTING, Phase.STOPPING);
            assertThat(world.pods.find(session.id()).isPresent())
                    .as("whether %s has a pod while %s", session.id(), phase)
                    .isEqualTo(phase == Phase.RUNNING);
            assertThat(world.views.of(session).phase()).isEqualTo(phase);
        }
        assertThat(world.pods.all())
                .allMatch(pod -> world.index.byId(pod.sessionId()).isPresent(), "has a session");
        for (App app : world.catalog.all()) {
            if (app.fault().isEmpty()) {
                assertThat(world.pods.spares().all())
                        .filteredOn(spare -> spare.stamp().app().equals(app.name()))
                        .hasSize(app.spec().warmPool == null ? 0 : app.spec().warmPool.size)
                        .allMatch(spare -> spare.stamp().revision().equals(app.revision()), "is current");
            }
        }
    }

    private void changed(Instance pod) {
        boolean isNew = !pod.isSpare() && !userOfPod.containsKey(pod.uid());
        if (isNew) {
            userOfPod.put(pod.uid(), pod.stamp().user());
            Optional.ofNullable(world.pods.homeUids().get(pod.sessionId())).ifPresent(home -> homes.add(home));
            admitted(pod);
        }
        assertThat(pod.stamp().user()).as("the user of %s", pod.uid()).isEqualTo(userOfPod.getOrDefault(pod.uid(), ""));
        assertThat(pod.state() == State.TERMINATING && untouchable.containsValue(pod.uid()))
                .as("whether the pod of %s was stopped without cause", pod.sessionId())
                .isFalse();
    }

    private void admitted(Instance pod) {
        assertThat(world.pods.all())
                .filteredOn(other -> other.sessionId().equals(pod.sessionId()))
                .as("the pods of one session")
                .hasSize(1);
        limits.forEach((counts, most) -> {
            if (counts.test(pod.stamp())) {
                assertThat(world.pods.all().stream().map(Instance::stamp).filter(counts))
                        .as("the pods under one limit")
                        .hasSizeLessThanOrEqualTo(most);
            }
        });
    }
}

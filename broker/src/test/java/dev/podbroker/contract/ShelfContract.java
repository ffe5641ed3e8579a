package dev.podbroker.contract;

import static dev.podbroker.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.podbroker.crds.Phase;
import dev.podbroker.crds.SessionSpec;
import dev.podbroker.crds.SessionStatus;
import dev.podbroker.session.Session;
import dev.podbroker.store.Json;
import dev.podbroker.store.Shelf;
import dev.podbroker.store.StaleWriteException;
import dev.podbroker.store.Stored;
import dev.podbroker.store.Subscription;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The part of {@link BackendContract} that is about how a {@link Shelf} reads and writes, shown on sessions. */
public abstract class ShelfContract extends ContractFixture {

    @Test
    void aWriteShowsInReadsWhenItReturns() {
        Stored<SessionSpec, SessionStatus> created = createSession();
        String name = created.name();
        assertThat(created.metadata().getUid()).isNotBlank();
        assertThat(Session.parseTime(created.metadata().getCreationTimestamp())).isPresent();
        assertThat(sessions().list()).extracting(Stored::name).contains(name);

        sessions().updateSpec(session(name), spec -> spec.run = 7L);
        assertThat(session(name).spec().run).isEqualTo(7);
        sessions().updateStatus(session(name), status(Phase.RUNNING));
        assertThat(session(name).status().phase).isEqualTo(Phase.RUNNING);
        sessions().annotate(session(name), Session.ACTIVE_AT, "2030-01-01T00:00:00Z");
        assertThat(session(name).annotation(Session.ACTIVE_AT)).contains("2030-01-01T00:00:00Z");
        assertThat(session(name).metadata().getUid())
                .isEqualTo(created.metadata().getUid());
    }

    @Test
    void anUnchangedObjectStaysTheSameInstance() {
        String name = createSession().name();
        Stored<SessionSpec, SessionStatus> first = session(name);

        createSession();
        sessions().fetch(name);

        assertThat(session(name)).isSameAs(first);
    }

    @Test
    void watchersHaveHeardOfAWriteWhenItReturnsAndCanReadIt() {
        String name = unique("session");
        List<Long> runs = new CopyOnWriteArrayList<>();
        Subscription watch = sessions().watch(changed -> {
            if (changed.equals(name)) {
                runs.add(session(name).spec().run);
            }
        });
        try (watch) {
            sessions().create(name, spec());
            assertThat(runs).contains(1L);
            sessions().updateSpec(session(name), spec -> spec.run = 2L);
            assertThat(runs).contains(2L);
        }
        sessions().updateSpec(session(name), spec -> spec.run = 3L);
        assertThat(runs).doesNotContain(3L);
    }

    @Test
    void refusesEveryWriteThatRestsOnAnOldVersion() {
        Stored<SessionSpec, SessionStatus> old = createSession();
        sessions().updateSpec(old, spec -> spec.run = 2L);

        assertThatThrownBy(() -> sessions().updateSpec(old, spec -> spec.run = 3L))
                .isInstanceOf(StaleWriteException.class);
        assertThatThrownBy(() -> sessions().updateStatus(old, status(Phase.FAILED)))
                .isInstanceOf(StaleWriteException.class);
        assertThatThrownBy(() -> sessions().annotate(old, "a", "b")).isInstanceOf(StaleWriteException.class);
        assertThat(session(old.name()).spec().run).isEqualTo(2);
        assertThat(old.spec().run).isEqualTo(1);
    }

    @Test
    void aDeletionShowsInReadsAndHasBeenAnnouncedWhenItReturns() {
        Stored<SessionSpec, SessionStatus> seen = createSession();
        Set<String> gone = ConcurrentHashMap.newKeySet();
        Subscription watch = sessions().watch(changed -> {
            if (sessions().get(changed).isEmpty()) {
                gone.add(changed);
            }
        });
        try (watch) {
            sessions().delete(seen);
            assertThat(gone).contains(seen.name());
        }

        assertThat(sessions().list()).extracting(Stored::name).doesNotContain(seen.name());
        assertThat(sessions().fetch(seen.name())).isEmpty();
        assertThatThrownBy(() -> sessions().delete(seen)).isInstanceOf(StaleWriteException.class);
    }

    @Test
    void deletesNeitherANewerVersionNorASuccessorOfTheSameName() {
        Stored<SessionSpec, SessionStatus> first = createSession();
        Stored<SessionSpec, SessionStatus> changed = sessions().annotate(first, "a", "b");
        assertThatThrownBy(() -> sessions().delete(first)).isInstanceOf(StaleWriteException.class);

        sessions().delete(changed);
        String successor = sessions().create(first.name(), spec()).metadata().getUid();

        assertThatThrownBy(() -> sessions().delete(first)).isInstanceOf(StaleWriteException.class);
        assertThat(sessions().fetch(first.name()).orElseThrow().metadata().getUid())
                .isEqualTo(successor);
    }

    @Test
    void ofRacingWritersExactlyOneWins() throws Exception {
        Stored<SessionSpec, SessionStatus> seen = createSession();
        List<Long> winners = new CopyOnWriteArrayList<>();
        List<Callable<Boolean>> writers = LongStream.range(10, 18)
                .<Callable<Boolean>>mapToObj(run -> () -> {
                    try {
                        return winners.add(sessions()
                                .updateSpec(seen, spec -> spec.run = run)
                                .spec()
                                .run);
                    } catch (StaleWriteException e) {
                        return false;
                    }
                })
                .toList();
        ExecutorService threads = Executors.newFixedThreadPool(writers.size());
        try {
            for (Future<Boolean> result : threads.invokeAll(writers)) {
                result.get();
            }
        } finally {
            threads.shutdown();
        }

        assertThat(winners).containsExactly(session(seen.name()).spec().run);
    }

    @Test
    void creatingTwiceKeepsTheFirst() {
        String name = createSession().name();
        SessionSpec second = spec();
        second.run = 9L;

        assertThatThrownBy(() -> sessions().create(name, second)).isInstanceOf(StaleWriteException.class);
        assertThat(sessions().fetch(name).orElseThrow().spec().run).isEqualTo(1);
    }

    @Test
    void onlyAChangeOfSpecRaisesTheGeneration() {
        Stored<SessionSpec, SessionStatus> stored = createSession();
        stored = sessions().updateStatus(stored, status(Phase.STARTING));
        stored = sessions().annotate(stored, "a", "b");
        stored = sessions().updateSpec(stored, spec -> spec.run = 1L);
        assertThat(stored.generation()).isEqualTo(1);

        assertThat(sessions().updateSpec(stored, spec -> spec.run = 2L).generation())
                .isEqualTo(2);
    }

    @Test
    void specAndStatusAreWrittenApartAndFieldsCanBeCleared() {
        SessionStatus failed = status(Phase.FAILED);
        failed.reason = "Crashed";
        Stored<SessionSpec, SessionStatus> stored = sessions().updateStatus(createSession(), failed);

        stored = sessions().updateSpec(stored, spec -> {
            spec.nodeTier = null;
            spec.params.remove("theme");
        });
        assertThat(stored.status().reason).isEqualTo("Crashed");
        sessions().updateStatus(stored, status(Phase.RUNNING));

        stored = sessions().fetch(stored.name()).orElseThrow();
        assertThat(stored.spec().nodeTier).isNull();
        assertThat(stored.spec().params).isEqualTo(Map.of("size", "9"));
        assertThat(stored.status().phase).isEqualTo(Phase.RUNNING);
        assertThat(stored.status().reason).isNull();
    }

    /** An API server prunes a field that its CRD lacks, so this asks only for what the store itself took. */
    @Test
    void writesKeepWhatThisReleaseDoesNotKnow() throws Exception {
        String name = unique("session");
        ObjectNode resource = resource(name);
        resource.withObject("/metadata/labels").put("team", "science");
        resource.withObject("/metadata/annotations").put("example.com/note", "kept");
        resource.withObject("/spec/fromLaterRelease").put("depth", 3);
        putRawSession(name, resource);
        JsonNode unknown = rawSession(name).at("/spec/fromLaterRelease");

        Stored<SessionSpec, SessionStatus> stored = sessions().fetch(name).orElseThrow();
        stored = sessions().updateSpec(stored, spec -> spec.run = 2L);
        stored = sessions().updateStatus(stored, status(Phase.RUNNING));
        sessions().annotate(stored, "a", "b");

        JsonNode raw = rawSession(name);
        assertThat(raw.at("/spec/run").asInt()).isEqualTo(2);
        assertThat(raw.at("/spec/fromLaterRelease")).isEqualTo(unknown);
        assertThat(raw.at("/metadata/labels/team").asString()).isEqualTo("science");
        assertThat(session(name).annotation("example.com/note")).contains("kept");
    }

    @Test
    void fetchFindsWhatAnotherWriterHasJustStored() throws Exception {
        String name = unique("session");
        assertThat(sessions().fetch(name)).isEmpty();
        putRawSession(name, resource(name));
        assertThat(sessions().fetch(name)).isPresent();
        assertThat(sessions().get(name)).isPresent();

        String app = newAppName();
        assertThat(backend().store().apps().fetch(app)).isEmpty();
        putApp(app, servingHomeAfter("true"));
        assertThat(backend().store().apps().fetch(app)).isPresent();
    }

    @Test
    void anotherWritersChangeIsAnnouncedAndWinsTheRace() throws Exception {
        String name = unique("session");
        Set<String> heard = ConcurrentHashMap.newKeySet();
        Subscription watch = sessions().watch(heard::add);
        try (watch) {
            putRawSession(name, resource(name));
            eventually().until(() -> heard.contains(name));
        }
        Stored<SessionSpec, SessionStatus> seen = session(name);
        ObjectNode changed = resource(name);
        changed.withObject("/spec").put("run", 5);
        putRawSession(name, changed);

        assertThatThrownBy(() -> sessions().updateSpec(seen, spec -> spec.run = 2L))
                .isInstanceOf(StaleWriteException.class);
        eventually().until(() -> session(name).spec().run == 5);
        assertThat(session(name).generation()).isEqualTo(seen.generation() + 1);
    }

    private Shelf<SessionSpec, SessionStatus> sessions() {
        return backend().store().sessions();
    }

    private Stored<SessionSpec, SessionStatus> session(String name) {
        return sessions().get(name).orElseThrow();
    }

    private Stored<SessionSpec, SessionStatus> createSession() {
        return sessions().create(unique("session"), spec());
    }

    private static SessionSpec spec() {
        SessionSpec spec = new SessionSpec();
        spec.appName = "absent";
        spec.user = "ada@example.com";
        spec.state = SessionSpec.State.STOPPED;
        spec.run = 1L;
        spec.nodeTier = "small";
        spec.params = Map.of("theme", "dark", "size", "9");
        return spec;
    }

    private static SessionStatus status(Phase phase) {
        SessionStatus status = new SessionStatus();
        status.phase = phase;
        return status;
    }

    private static ObjectNode resource(String name) {
        ObjectNode resource =
                Json.object().put("apiVersion", "gcp.solutions/v1").put("kind", "BrokerAppUserConfig");
        resource.putObject("metadata").put("name", name);
        return resource.set("spec", Json.tree(spec()));
    }
}

package dev.podbroker.controller;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.podbroker.catalog.Catalog;
import dev.podbroker.catalog.RefusedException;
import dev.podbroker.crds.SessionSpec;
import dev.podbroker.local.LocalBackend;
import dev.podbroker.session.Backend;
import dev.podbroker.session.Deletions;
import dev.podbroker.session.HomeView;
import dev.podbroker.session.Homes;
import dev.podbroker.session.SessionIndex;
import dev.podbroker.session.SessionKey;
import dev.podbroker.settings.TurnSettings;
import dev.podbroker.store.Json;
import dev.podbroker.store.Store;
import dev.podbroker.store.StoreException;
import dev.podbroker.store.Subscription;
import dev.podbroker.testing.Samples;
import io.fabric8.kubernetes.api.model.Quantity;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Over local mode's store, with a home that refuses whatever it is asked, and a clock that the test moves. */
class HomeReconcilerTest {
    private static final SessionKey KEY = new SessionKey("web", Samples.ADA, null);

    private final List<String> asked = new ArrayList<>();
    private Instant now = Instant.parse("2030-01-01T00:00:00Z");
    private Backend backend;
    private SessionIndex index;
    private HomeReconciler reconciler;

    @BeforeEach
    void open(@TempDir Path folder) throws IOException {
        Path apps = Files.createDirectory(folder.resolve("apps"));
        Files.writeString(apps.resolve("web.yaml"), """
                apiVersion: gcp.solutions/v1
                kind: BrokerAppConfig
                metadata: {name: web}
                spec: {container: {command: [sleep, "600"]}, home: {size: 2Gi}}
                """);
        backend = new LocalBackend(apps, folder.resolve("data"), TurnSettings.OFF, () -> "", Clock.systemUTC());
        backend.start();
        backend.ready().orTimeout(1, TimeUnit.MINUTES).join();
        Store store = backend.store();
        assertThat(store.apps().fetch("web")).isPresent();
        store.sessions()
                .create(
                        KEY.id(),
                        Json.convert(Samples.yaml("{appName: web, user: ada@example.com}"), SessionSpec.class));
        index = new SessionIndex(store);
        InstantSource time = () -> now;
        reconciler = new HomeReconciler(
                store, backend.instances(), new Refusing(), new Catalog(store), index, time.withZone(ZoneOffset.UTC));
    }

    @AfterEach
    void close() {
        backend.close();
    }

    @Test
    void aGrowthThatWasRefusedIsAskedForAgainAfterAPauseAndNoSooner() {
        assertThat(reconciler.reconcile(KEY.id())).contains(HomeReconciler.RETRY_GROWTH);
        now = now.plus(HomeReconciler.RETRY_GROWTH).minusSeconds(1);
        assertThat(reconciler.reconcile(KEY.id())).contains(Duration.ofSeconds(1));
        assertThat(asked).containsExactly("grow to 2Gi");
        assertThat(home().message()).isEqualTo("The home stays at 1Gi, and cannot grow to 2Gi. Refused.");

        now = now.plusSeconds(1);
        reconciler.reconcile(KEY.id());
        assertThat(asked).hasSize(2);
    }

    @Test
    void aDeletionThatFailsSaysSoAndKeepsTheSessionsRecord() {
        reconciler.reconcile(KEY.id());
        Deletions deletions = new Deletions(backend.store(), index);
        deletions.prepare(KEY, "uid-1");
        assertThat(home().deleting()).isTrue();

        reconciler.reconcile(KEY.id());

        assertThat(asked).endsWith("delete uid-1");
        assertThat(home().reason()).isEqualTo("CannotDelete");
        assertThatThrownBy(() -> deletions.finish(KEY)).isInstanceOf(RefusedException.class);
        assertThat(index.find(KEY)).isPresent();
    }

    @ParameterizedTest
    @CsvSource({"STOPPED, uid-0", "RUNNING, uid-1"})
    void aWishForAnEarlierHomeOrOfASessionThatIsMeantToRunDeletesNothing(SessionSpec.State state, String uid) {
        backend.store().sessions().updateSpec(index.find(KEY).orElseThrow().stored(), spec -> {
            spec.state = state;
            spec.deleteHome = uid;
        });

        reconciler.reconcile(KEY.id());

        assertThat(asked).noneMatch(request -> request.startsWith("delete"));
        assertThat(home().deleting()).isFalse();
    }

    private HomeView home() {
        return index.find(KEY).flatMap(HomeView::of).orElseThrow();
    }

    private final class Refusing implements Homes {
        @Override
        public Optional<Homes.Volume> find(SessionKey key) {
            return Optional.of(new Homes.Volume("uid-1", new Quantity("1Gi"), new Quantity("1Gi"), null, false));
        }

        @Override
        public Subscription watch(Consumer<String> changedSessionId) {
            return () -> {};
        }

        @Override
        public void delete(SessionKey key, String uid) {
            asked.add("delete " + uid);
            throw new StoreException("Refused.", null);
        }

        @Override
        public void grow(SessionKey key, String uid, Quantity size) {
            asked.add("grow to " + size);
            throw new StoreException("Refused.", null);
        }
    }
}

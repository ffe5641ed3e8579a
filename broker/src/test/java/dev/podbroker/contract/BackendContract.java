package dev.podbroker.contract;

import static dev.podbroker.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.catalog.App;
import dev.podbroker.crds.AppSpec;
import dev.podbroker.session.Instance;
import dev.podbroker.session.Instance.State;
import dev.podbroker.session.Launch;
import dev.podbroker.settings.Routing;
import dev.podbroker.store.Subscription;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** How every back end behaves. A subclass supplies the hooks of {@link ContractFixture}. */
public abstract class BackendContract extends InstanceContract {
    @Test
    void leadsOnceReadyUntilTheCampaignIsClosed() {
        AtomicInteger terms = new AtomicInteger();
        Subscription campaign = backend().campaign(() -> {
            terms.incrementAndGet();
            return terms::decrementAndGet;
        });
        try (campaign) {
            eventually().until(() -> terms.get() == 1);
        }
        eventually().until(() -> terms.get() == 0);
    }

    @Test
    void aSpareIsNobodysUntilItIsClaimedAndThenKeepsItsProcessAndSecret() throws Exception {
        Launch launch = spareOf("printf %s \"$BROKER_SECRET/${BROKER_USER-nobody}\" > \"$HOME/who\"");
        Instance spare = startSpare(launch);
        assertThat(backend().instances().all()).extracting(Instance::uid).doesNotContain(spare.uid());
        assertThat(backend().instances().find(spare.name())).isEmpty();

        Launch ada = Launches.of(backend(), launch.app().name(), newUser(), Map.of());
        List<String> heard = new CopyOnWriteArrayList<>();
        Subscription watch = backend().instances().watch(heard::add);
        try (watch) {
            assertThat(claim(spare, ada)).isTrue();
            assertThat(heard).contains(ada.name());
        }

        Instance claimed = find(ada).orElseThrow();
        assertThat(claimed.uid()).isEqualTo(spare.uid());
        assertThat(claimed.belongsTo(ada.key().user())).isTrue();
        assertThat(claimed.secret(backend().keys().keys())).isEqualTo(launch.secret());
        assertThat(served(ada, "who")).isEqualTo(launch.secret() + "/nobody");
        assertThat(findSpare(launch)).isEmpty();
        assertThat(start(ada).uid()).as("a cold start beside it").isEqualTo(spare.uid());

        backend().workloads().spares().discard(spare);
        assertThat(find(ada).orElseThrow().alive()).isTrue();

        stopAndAwait(ada);
        assertThat(findSpare(launch)).as("a used one is not put back").isEmpty();
    }

    @Test
    void ofManyWhoClaimOneSpareAtOnceOneGetsItAndADiscardedOneGoesToNobody() throws Exception {
        Launch first = spareOf("true");
        Launch second = Launch.spare(first.app(), Routing.HOST, backend().keys().keys());
        Instance spare = startSpare(first);
        Instance discarded = startSpare(second);
        List<Launch> rivals = Stream.generate(
                        () -> Launches.of(backend(), first.app().name(), newUser(), Map.of()))
                .limit(8)
                .toList();

        // A discard is conditional, and does nothing if the kubelet has written in between.
        eventually().until(() -> {
            Optional<Instance> left = findSpare(second).filter(Instance::alive);
            left.ifPresent(backend().workloads().spares()::discard);
            return left.isEmpty();
        });
        assertThat(claim(discarded, rivals.get(0))).isFalse();

        List<CompletableFuture<Boolean>> claims = rivals.stream()
                .map(rival ->
                        CompletableFuture.supplyAsync(() -> claim(spare, rival), task -> new Thread(task).start()))
                .toList();
        assertThat(claims.stream().map(CompletableFuture::join)).containsOnlyOnce(true);
        for (int i = 0; i < rivals.size(); i++) {
            assertThat(find(rivals.get(i)).isPresent()).isEqualTo(claims.get(i).join());
        }
        eventually().until(() -> findSpare(second).isEmpty());
    }

    private Launch spareOf(String script) throws Exception {
        AppSpec spec = servingHomeAfter(script);
        spec.home = null;
        spec.appEnv = List.of(variable("HOME", "/tmp"));
        App app = new App(backend().store().apps().get(addApp(spec)).orElseThrow(), null);
        return Launch.spare(app, Routing.HOST, backend().keys().keys());
    }

    private Optional<Instance> findSpare(Launch launch) {
        return backend().workloads().spares().all().stream()
                .filter(spare -> spare.name().equals(launch.name()))
                .findFirst();
    }

    private Instance startSpare(Launch launch) {
        insist(launch);
        return eventually().until(() -> findSpare(launch).orElseThrow(), spare -> spare.state() == State.STARTED);
    }

    private boolean claim(Instance spare, Launch by) {
        return backend().workloads().spares().claim(spare.claimedBy(by.key(), by.resource(), by.run(), by.choices()));
    }
}

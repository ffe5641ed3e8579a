package dev.podbroker.selkies.cluster;

import static dev.podbroker.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.catalog.Cause;
import dev.podbroker.catalog.Choices;
import dev.podbroker.session.Instance;
import dev.podbroker.session.Instance.State;
import dev.podbroker.session.SessionKey;
import dev.podbroker.session.StartException;
import dev.podbroker.store.Json;
import dev.podbroker.testing.SampleBundles;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.OwnerReference;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Pools, and the claims on their pods. */
abstract class PoolCases extends OnYard {

    @Test
    void aReadyPodIsPreferredAndLeavesItsPoolForGood() throws Exception {
        String app = yard.kiosk();
        assertThat(yard.refusal(app, ada))
                .matches(StartException::mayPass)
                .extracting(e -> e.why().reason())
                .isEqualTo("PoolEmpty");
        yard.poolPod(app, "a-older", "10.8.0.1", false);
        String ready =
                yard.poolPod(app, "b-ready", "10.8.0.2", true).getMetadata().getUid();

        String id = yard.start(app, ada);

        Instance claimed = yard.seenByGateway(id, State.STARTED);
        assertThat(claimed.uid()).isEqualTo(ready);
        assertThat(claimed.address()).isEqualTo(new InetSocketAddress("10.8.0.2", 8080));
        ObjectMeta pod =
                yard.admin.pods().inNamespace(app).withName("b-ready").require().getMetadata();
        assertThat(pod.getLabels())
                .containsEntry("app.kubernetes.io/managed-by", "reservation-broker")
                .containsEntry("app.kubernetes.io/instance", id)
                .doesNotContainKey("pod-template-hash");
        assertThat(pod.getAnnotations())
                .containsEntry("app.broker/user", ada.address())
                .containsEntry("app.broker/last-applied-object-types", "Service,VirtualService");
        assertThat(pod.getOwnerReferences()).extracting(OwnerReference::getKind).containsExactly("ConfigMap");
        assertThat(yard.sessions
                        .poolPodAt(InetAddress.getByName("10.8.0.2"))
                        .orElseThrow()
                        .sessionId())
                .isEqualTo(id);
        assertThat(yard.sessions
                        .poolPodAt(InetAddress.getByName("10.8.0.1"))
                        .orElseThrow()
                        .sessionId())
                .isNull();

        yard.stop(id);
        assertThat(yard.names("pods", app)).containsExactly("a-older");
        assertThat(yard.names("services", app)).isEmpty();
    }

    @Test
    void aClaimIsGivenUpOnlyWhenALiveReadFindsItsPodGone() {
        String app = yard.kiosk();
        yard.poolPod(app, "claimed", "10.8.5.1", true);
        String id = yard.start(app, ada);
        Instance byStaleCache = yard.instance(id).with(State.PENDING, RunReader.CLAIMED_POD_UNSEEN);
        assertThat(yard.workloads.examine(byStaleCache).state()).isEqualTo(State.PENDING);

        yard.admin.pods().inNamespace(app).withName("claimed").delete();

        eventually().until(() -> yard.workloads.examine(yard.instance(id)).state(), State.LOST::equals);
        yard.stop(id);
        assertThat(yard.names("services", app)).isEmpty();
    }

    @Test
    void ofManyUsersAtOnceEachPodGetsOne() {
        String app = yard.kiosk();
        for (int i = 1; i <= 3; i++) {
            yard.poolPod(app, "pod-" + i, "10.8.1." + i, true);
        }
        ExecutorService threads = Executors.newCachedThreadPool();
        List<CompletableFuture<String>> tries = Stream.generate(Yard::someone)
                .limit(6)
                .map(user -> CompletableFuture.supplyAsync(
                                () -> yard.instance(yard.start(app, user)).uid(), threads)
                        .exceptionally(failure ->
                                ((StartException) failure.getCause()).why().reason()))
                .toList();
        List<String> outcomes = tries.stream().map(CompletableFuture::join).toList();
        threads.shutdown();

        assertThat(outcomes).filteredOn("PoolEmpty"::equals).hasSize(3);
        assertThat(outcomes)
                .filteredOn(each -> !each.equals("PoolEmpty"))
                .hasSize(3)
                .doesNotHaveDuplicates();
    }

    @Test
    void aPodThatHasHadAUserIsNotFreeWhateverItsLabelsSay() {
        String app = yard.kiosk();
        yard.poolPod(app, "used", "10.8.2.1", true);
        yard.start(app, ada);
        yard.api.kubectl(
                "", "-n", app, "label", "--overwrite", "pod", "used", "app.kubernetes.io/managed-by=pod-broker");
        String fresh =
                yard.poolPod(app, "waiting", "10.8.2.2", false).getMetadata().getUid();

        assertThat(yard.instance(yard.start(app, Yard.someone())).uid()).isEqualTo(fresh);
    }

    @Test
    void poolAndClaimsFollowTheCurrentSpecAndAUsersTextStaysText() {
        String app = yard.kiosk();
        yard.poolPod(app, "free", "10.8.3.1", true);
        String greeting =
                "{apiVersion: v1, kind: ConfigMap, metadata: {name: greeting}, data: {to: {{.AppParams.broker}} } }";
        yard.put(
                SampleBundles.kioskUserBundle(app, Map.of("resource-greeting.yaml.tmpl", greeting)),
                SampleBundles.kiosk(
                        app,
                        "appParams: [{name: broker, default: edited}]\nuserParams: [{name: room, type: string, default: a}]"));
        SessionKey key = new SessionKey(app, ada, null);

        yard.workloads.start(yard.launch(key, new Choices(null, null, null, Map.of("room", "b c"))));

        assertThat(yard.admin
                        .configMaps()
                        .inNamespace(app)
                        .withName(key.id() + "-greeting")
                        .require()
                        .getData())
                .containsEntry("to", "edited");
        assertThat(yard.admin
                        .pods()
                        .inNamespace(app)
                        .withName("free")
                        .require()
                        .getMetadata()
                        .getAnnotations())
                .containsEntry("app.broker/user-params", "{\"room\":\"b c\"}");
        eventually()
                .until(() -> Json.text(yard.admin
                                .apps()
                                .deployments()
                                .inNamespace(app)
                                .withName(app)
                                .require())
                        .contains("edited"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            patch bac APP --type=merge -p {"spec":{"disabled":true}}
            delete configmap APP-user
            delete bac APP
            """)
    void aPoolThatIsNoLongerWantedIsDrainedAndItsClaimsGoOn(String command) {
        String app = yard.kiosk();
        yard.poolPod(app, "claimed", "10.8.4." + command.length(), true);
        String id = yard.start(app, ada);

        yard.api.kubectl("", ("-n " + Yard.BROKER + " " + command.replace("APP", app)).split(" ", -1));

        eventually().until(() -> yard.names("deployments", app), List::isEmpty);
        assertThat(yard.admin.namespaces().withName(app).require().getMetadata().getDeletionTimestamp())
                .isNull();
        assertThat(yard.instance(id).state()).isEqualTo(State.STARTED);
        assertThat(yard.names("configmaps", app)).contains("site");
        assertThat(yard.names("persistentvolumeclaims", app)).containsExactly("shared");
    }

    @Test
    void aMistakeInTheBundleLeavesThePoolAsItIs() {
        String app = yard.kiosk();

        yard.put(SampleBundles.kioskBundle(app, Map.of("resource-bad.yaml.tmpl", "{{nonsense}}")));

        eventually()
                .until(
                        () -> yard.workloads.poolOf(yard.app(app)).map(pool -> pool.reason),
                        Optional.of("InvalidBundle")::equals);
        assertThat(yard.names("deployments", app)).containsExactly(app);
    }

    @Test
    void aPoolNeverMovesIntoAStrangersNamespace() {
        String app = yard.api.namespace(Yard.unique("taken"));

        yard.put(
                SampleBundles.kioskBundle(app, Map.of()),
                SampleBundles.kioskUserBundle(app, Map.of()),
                SampleBundles.kiosk(app, ""));

        eventually()
                .until(
                        () -> yard.workloads.whyUnfit(yard.app(app)).map(Cause::reason),
                        Optional.of("NamespaceTaken")::equals);
        assertThat(yard.refusal(app, ada).why().reason()).isEqualTo("NamespaceTaken");
        assertThat(yard.names("serviceaccounts", app)).isEmpty();
    }
}

package dev.podbroker.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.podbroker.cluster.BareApiServer;
import dev.podbroker.identity.Keys;
import dev.podbroker.settings.LeaseSettings;
import dev.podbroker.store.Subscription;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.coordination.v1.LeaseBuilder;
import io.fabric8.kubernetes.api.model.coordination.v1.LeaseSpec;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Duration;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The Lease on a real API server, with holders whose clocks are wrong. */
class LeadershipIT {
    private static BareApiServer api;

    private final String namespace = api.namespace("lease-" + Keys.randomHex(3));
    private final List<String> terms = new CopyOnWriteArrayList<>();
    private final List<Subscription> campaigns = new ArrayList<>();

    @BeforeAll
    static void start() {
        api = BareApiServer.start();
    }

    @AfterAll
    static void stop() {
        if (api != null) {
            api.close();
        }
    }

    @AfterEach
    void withdraw() {
        campaigns.forEach(Subscription::close);
    }

    @Test
    void aDeadHolderWhoseClockWasAheadIsReplaced() {
        holdAsAnother(Duration.ofHours(1), 2);

        campaign("a");

        soon().until(() -> terms.contains("a begins"));
        assertThat(lease().getLeaseTransitions()).isEqualTo(8);
    }

    @Test
    void aLivingHolderWhoseClockIsBehindIsNotRobbed() {
        holdAsAnother(Duration.ofHours(-1), 15);
        campaign("a");

        // Longer than a Lease that is long overdue at first sight is respected.
        soon().during(Duration.ofSeconds(7)).failFast(() -> !terms.isEmpty()).until(() -> {
            holdAsAnother(Duration.ofHours(-1), 15);
            return true;
        });
    }

    @Test
    void aLeaderThatShutsDownEndsItsTermBeforeTheNextBeginsAndFreesTheLease() {
        Subscription first = campaign("a");
        soon().until(() -> terms.contains("a begins"));
        Subscription second = campaign("b");

        first.close();
        soon().until(() -> terms.contains("b begins"));
        second.close();

        assertThat(terms).containsExactly("a begins", "a ends", "b begins", "b ends");
        assertThat(lease().getHolderIdentity()).isNullOrEmpty();
    }

    @Test
    void aLeaderThatLosesTheLeaseEndsItsTermAndCampaignsAgain() {
        campaign("a");
        soon().until(() -> terms.contains("a begins"));

        soon().ignoreExceptions().untilAsserted(() -> holdAsAnother(Duration.ZERO, 1));

        soon().untilAsserted(() -> assertThat(terms).containsExactly("a begins", "a ends", "a begins"));
    }

    @Test
    void aControllerWhoseTimeIsUpReadsPodsAndWritesNone() {
        Tenure tenure = new Tenure();
        try (KubernetesClient client = Clients.connect(api.admin().getConfiguration(), tenure)) {
            api.apply(namespace, """
                    {apiVersion: v1, kind: ServiceAccount, metadata: {name: default}}
                    ---
                    {apiVersion: v1, kind: Pod, metadata: {name: one}, spec: {containers: [{name: app, image: "none:1"}]}}
                    """);
            var pods = client.pods().inNamespace(namespace);
            Pod one = pods.withName("one").get();
            Pod two = one.edit().withNewMetadata().withName("two").endMetadata().build();
            Runnable delete = () -> new Api(client)
                    .delete(Pod.class, namespace, "one", one.getMetadata().getUid());

            for (Runnable write : List.of(delete, pods.resource(two)::create, pods.resource(one)::update)) {
                assertThatThrownBy(write::run).hasStackTraceContaining("does not lead");
            }
            assertThat(pods.list().getItems()).containsExactly(one);

            tenure.extendTo(System.nanoTime() + Duration.ofHours(1).toNanos());
            delete.run();
            assertThat(pods.list().getItems()).isEmpty();
        }
    }

    private Subscription campaign(String name) {
        Leadership leadership = new Leadership(api.admin(), namespace, LeaseSettings.DEFAULTS, new Tenure(), () -> {
            terms.add(name + " begins");
            return () -> terms.add(name + " ends");
        });
        campaigns.add(leadership);
        leadership.campaign();
        return leadership;
    }

    private void holdAsAnother(Duration clockError, int seconds) {
        ZonedDateTime time = ZonedDateTime.now(ZoneOffset.UTC).plus(clockError);
        api.admin()
                .resource(new LeaseBuilder()
                        .withNewMetadata()
                        .withNamespace(namespace)
                        .withName(Names.LEASE)
                        .endMetadata()
                        .withNewSpec()
                        .withHolderIdentity("another")
                        .withLeaseDurationSeconds(seconds)
                        .withLeaseTransitions(7)
                        .withAcquireTime(time)
                        .withRenewTime(time)
                        .endSpec()
                        .build())
                .forceConflicts()
                .serverSideApply();
    }

    private LeaseSpec lease() {
        return api.admin()
                .leases()
                .inNamespace(namespace)
                .withName(Names.LEASE)
                .get()
                .getSpec();
    }

    private static ConditionFactory soon() {
        return await().atMost(Duration.ofMinutes(1));
    }
}

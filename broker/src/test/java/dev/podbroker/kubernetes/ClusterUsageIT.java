package dev.podbroker.kubernetes;

import static dev.podbroker.testing.Waits.withinAMinute;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.podbroker.cluster.BareApiServer;
import dev.podbroker.install.Backup;
import dev.podbroker.store.Json;
import dev.podbroker.store.StaleWriteException;
import dev.podbroker.store.StoreException;
import dev.podbroker.store.UsageRecords;
import dev.podbroker.store.UsageRecords.RecordKey;
import dev.podbroker.testing.ToolRun;
import dev.podbroker.usage.Amount;
import dev.podbroker.usage.Days;
import dev.podbroker.usage.Report;
import dev.podbroker.usage.SampleUsage;
import dev.podbroker.usage.Selection;
import dev.podbroker.usage.UsageReader;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import java.lang.ref.WeakReference;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Usage records on a real API server, where each role has the chart's rights. */
class ClusterUsageIT {
    private static final String NAMESPACE = "brokers";
    private static final List<Api> connections = new ArrayList<>();

    private static BareApiServer api;
    private static UsageRecords controller;
    private static KubernetesStore gateway;

    @BeforeAll
    static void start() {
        api = BareApiServer.start();
        api.install(NAMESPACE);
        api.apply(
                NAMESPACE,
                ToolRun.chartTemplates(
                        List.of("rbac-controller.yaml", "rbac-gateway.yaml"),
                        NAMESPACE,
                        "url=http://apps.example.com"));
        controller = storeOf("pod-broker-controller").usage();
        gateway = storeOf("pod-broker-gateway");
    }

    @AfterAll
    static void stop() {
        connections.forEach(Api::close);
        if (api != null) {
            api.close();
        }
    }

    @Test
    void aMirrorIsFilledFromSeveralPagesAndKeepsOnlyWhatItMadeOfTheObjects() {
        String namespace = api.namespace("crowded");
        IntStream.range(0, 510)
                .parallel()
                .forEach(i -> api.admin()
                        .resource(new ConfigMapBuilder()
                                .withMetadata(Names.metadata(NAMESPACE, namespace, "map" + i))
                                .build())
                        .create());
        List<WeakReference<ConfigMap>> delivered = new CopyOnWriteArrayList<>();
        Api connection = new Api(Clients.connect(api.admin().getConfiguration()));
        connections.add(connection);
        Mirror<ConfigMap, String> names = connection.mirror(
                ConfigMap.class, connection.client().configMaps().inNamespace(namespace), map -> {
                    delivered.add(new WeakReference<>(map));
                    return map.getMetadata().getName();
                });

        connection.start().join();

        assertThat(names.all()).hasSize(510);
        await().until(() -> {
            System.gc();
            return delivered.stream().filter(map -> map.get() != null).count() <= 10; // The last page may linger.
        });
        api.admin().configMaps().inNamespace(namespace).withName("map7").delete();
        await().until(() -> names.get(namespace, "map7").isEmpty());
    }

    @Test
    void aGatewayReadsWhatTheControllerCountsAndABackupEndsItsMeters() {
        Instant now = Instant.now().truncatedTo(ChronoUnit.MILLIS);
        RecordKey open = SampleUsage.running(controller, "ada@example.com", now.minus(Duration.ofDays(40)), now);
        withinAMinute().until(() -> hoursAt(now) == 960);
        assertThat(hoursAt(now.plus(Duration.ofDays(10)))).isEqualTo(1200);
        assertThat(gateway.wholeConfigMap(ClusterUsage.PREFIX + open.name()))
                .as("a second copy in memory")
                .isEmpty();

        String saved = new Backup(api.admin())
                .read(NAMESPACE).stream()
                        .filter(object -> object.path("kind").asString().equals("ConfigMap"))
                        .map(Json::text)
                        .collect(Collectors.joining("\n---\n"));
        controller.outside(Set.of("none")).forEach(controller::delete);
        withinAMinute().until(() -> hoursAt(now) == 0);
        api.apply(NAMESPACE, saved);

        withinAMinute().until(() -> hoursAt(now.plus(Duration.ofDays(10))) == 960);
    }

    @Test
    void onlyTheControllerWritesAndOnlyOverWhatItHasSeen() {
        RecordKey key = new RecordKey("2001-01", 15);
        String first = controller.write(key, null, new byte[] {1});
        String second = controller.write(key, first, new byte[UsageRecords.LARGEST]);

        assertThatThrownBy(() -> controller.write(key, first, new byte[] {3})).isInstanceOf(StaleWriteException.class);
        assertThatThrownBy(() -> controller.write(key, null, new byte[] {3})).isInstanceOf(StaleWriteException.class);
        assertThatThrownBy(() -> gateway.usage().write(key, second, new byte[] {3}))
                .isInstanceOf(StoreException.class)
                .hasMessageContaining("forbidden");
        assertThat(gateway.usage().fetch(key).orElseThrow().content().length).isEqualTo(UsageRecords.LARGEST);
        assertThat(controller.outside(Set.of("2001-01"))).doesNotContain(key);
        assertThat(controller.outside(Set.of("2001-02"))).contains(key);

        controller.delete(key);
        assertThatThrownBy(() -> controller.write(key, second, new byte[] {3})).isInstanceOf(StaleWriteException.class);
    }

    private static int hoursAt(Instant time) {
        LocalDate today = Days.of(time);
        Report report = new UsageReader(gateway.usage(), Clock.fixed(time, ZoneOffset.UTC))
                .report(new Selection(today.minusDays(60), today, "ada@example.com", null, null), Report.By.APP);
        return Amount.hours(report.total().millis()).intValue();
    }

    private static KubernetesStore storeOf(String account) {
        Api connection = new Api(api.clientOf(NAMESPACE, account));
        connections.add(connection);
        KubernetesStore store = new KubernetesStore(connection, NAMESPACE, new CompletableFuture<>());
        withinAMinute().until(connection.start()::isDone);
        return store;
    }
}

package dev.podbroker.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.podbroker.cluster.BareApiServer;
import dev.podbroker.homes.HomeStock;
import dev.podbroker.selkies.cluster.BundleHomes;
import dev.podbroker.store.StoreException;
import io.fabric8.kubernetes.client.KubernetesClient;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Which claims count as homes, on a real API server. */
class ClaimStockIT {
    private static final String BROKER = "stock";
    private static final String OURS = "app.broker/broker: stock";
    private static final String SELKIES = "app.kubernetes.io/managed-by: pod-broker, app.kubernetes.io/instance: ";

    private static BareApiServer server;

    @BeforeAll
    static void start() {
        server = BareApiServer.start();
        server.install(BROKER);
        server.apply(
                "user-aaaaaaaaaa",
                namespace("aaaaaaaaaa", OURS)
                        + claim("home-one-aaaaaaaaaa", OURS)
                        + claim("home-two-aaaaaaaaaa", OURS)
                        + claim("home-two-aaaaaaaaaa-abcdef", OURS)
                        + claim("home-misplaced-bbbbbbbbbb", OURS)
                        + claim("home-theirs-aaaaaaaaaa", "app.broker/broker: another")
                        + claim("home-unmarked-aaaaaaaaaa", ""));
        server.apply(
                "user-bbbbbbbbbb",
                namespace("bbbbbbbbbb", "")
                        + claim("persist-desk-bbbbbbbbbb-0", SELKIES + "desk-bbbbbbbbbb")
                        + claim("desk-bbbbbbbbbb-scratch", SELKIES + "desk-bbbbbbbbbb"));
        server.apply(
                "user-cccccccccc",
                namespace("cccccccccc", "app.broker/broker: another")
                        + claim("persist-desk-cccccccccc-0", SELKIES + "desk-cccccccccc"));
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @Test
    void everyPageIsReadAndOnlyThisBrokersHomesCount() {
        assertThat(stock(server.admin()).list())
                .extracting(home -> home.sessionId() + " " + home.user())
                .containsExactlyInAnyOrder(
                        "one-aaaaaaaaaa null",
                        "two-aaaaaaaaaa null",
                        "two-aaaaaaaaaa-abcdef null",
                        "desk-bbbbbbbbbb bbbbbbbbbb@example.com");
    }

    @Test
    void aListOfWhichAPartIsRefusedIsNoListAndNoPodsUnreadAreTakenForNone() {
        server.kubectl("", "create", "serviceaccount", "older", "-n", BROKER);
        server.kubectl("", "create", "clusterrole", "older", "--verb=list,delete", "--resource=persistentvolumeclaims");
        server.kubectl(
                "", "create", "clusterrolebinding", "older", "--clusterrole=older", "--serviceaccount=stock:older");

        try (KubernetesClient older = server.clientOf(BROKER, "older")) {
            await().untilAsserted(() -> assertThatThrownBy(stock(older)::list)
                    .isInstanceOf(StoreException.class)
                    .hasMessageContaining("\"namespaces\""));
            assertThatThrownBy(() -> stock(older).delete(home("two-aaaaaaaaaa")))
                    .hasMessageContaining("\"pods\"");
        }
        assertThat(home("two-aaaaaaaaaa").deleting()).isFalse();
    }

    @Test
    void neitherAClaimThatAnyPodMountsNorASuccessorIsDeleted() {
        HomeStock stock = stock(server.admin());
        server.apply("user-aaaaaaaaaa", """
                {apiVersion: v1, kind: ServiceAccount, metadata: {name: default}}
                ---
                apiVersion: v1
                kind: Pod
                metadata: {name: backup}
                spec:
                  containers: [{name: backup, image: backup}]
                  volumes: [{name: home, persistentVolumeClaim: {claimName: home-one-aaaaaaaaaa}}]
                """);
        HomeStock.Item two = home("two-aaaaaaaaaa");

        assertThat(stock.delete(home("one-aaaaaaaaaa"))).isFalse();
        stock.delete(new HomeStock.Item(
                "an-earlier-uid", two.location(), two.sessionId(), null, null, null, two.createdAt(), false));

        assertThat(stock.list()).hasSize(4).noneMatch(HomeStock.Item::deleting);
    }

    private static HomeStock.Item home(String sessionId) {
        return stock(server.admin()).list().stream()
                .filter(home -> home.sessionId().equals(sessionId))
                .findFirst()
                .orElseThrow();
    }

    private static HomeStock stock(KubernetesClient client) {
        return new ClaimStock(new Api(client), BROKER, BundleHomes::sessionOf, 2);
    }

    private static String namespace(String id, String labels) {
        return "{apiVersion: v1, kind: Namespace, metadata: {name: user-%s, labels: {%s}, annotations: {app.broker/user: %s@example.com}}}\n"
                .formatted(id, labels, id);
    }

    private static String claim(String name, String labels) {
        return """
                ---
                apiVersion: v1
                kind: PersistentVolumeClaim
                metadata: {name: %s, labels: {%s}}
                spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
                """.formatted(name, labels);
    }
}

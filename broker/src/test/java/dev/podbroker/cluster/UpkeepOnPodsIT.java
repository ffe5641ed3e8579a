package dev.podbroker.cluster;

import static dev.podbroker.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.settings.Routing;
import dev.podbroker.testing.Prerequisites;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.Resource;
import org.junit.jupiter.api.Test;

/** Hooks, homes and the port for pods, where only a real kubelet, API server and network can show them. */
class UpkeepOnPodsIT extends ClusterFixture {

    @Test
    void hooksRunInTurnAcrossContainersBeforeAnEvictedPodIsToldToEnd() {
        String app = addApp(
                "ln -s $HOME/order; trap 'echo term >> $HOME/order; exit 0' TERM", """
                home: {size: 1Gi}
                shutdownHooks:
                  - {container: helper, command: "sleep 1; echo helper >> /data/order; exit 3"}
                  - {command: "echo app >> $HOME/order"}
                podTemplate:
                  spec:
                    containers:
                      - name: helper
                        image: %s:1
                        command: [sh, -c, "trap 'exit 0' TERM; sleep 3600 & wait"]
                        volumeMounts: [{name: home, mountPath: /data}]
                """.formatted(Cluster.BUSYBOX));
        Person ada = person();
        ada.client().run(app);
        eventually()
                .until(() -> pod(ada, app).getStatus().getContainerStatuses().stream()
                        .allMatch(ContainerStatus::getStarted));
        String first = podUid(ada, app);

        assertThat(admin.pods().resource(pod(ada, app)).evict()).isTrue();
        awaitNewPod(ada, app, first);

        assertThat(fetch(ada, app, "order")).isEqualTo("helper\napp\nterm");
    }

    @Test
    void aHomeGrowsOnceItsClassAllowsNeverShrinksAndGoesWithItsSession() {
        String storage = unique("class");
        applyClass(storage, false);
        String home = "home: {storageClassName: " + storage + ", size: %s}";
        String app = addApp("", home.formatted("1Gi"));
        Person ada = person();
        String id = ada.sessionId(app);
        ada.client().run(app);
        String pod = podUid(ada, app);
        Resource<PersistentVolumeClaim> claim =
                admin.persistentVolumeClaims().inNamespace(ada.namespace()).withName("home-" + id);
        String uid = claim.get().getMetadata().getUid();

        applyApp(app, web(app, "", home.formatted("2Gi")));
        assertThat(awaitHome(id, "CannotGrow")).contains("stays at 1Gi", "2Gi", "must support resize");

        applyClass(storage, true);
        // The API server learns of the class by a watch of its own.
        eventually()
                .ignoreException(KubernetesClientException.class)
                .untilAsserted(() -> admin.persistentVolumeClaims()
                        .inNamespace(ada.namespace())
                        .withName("home-" + id)
                        .dryRun()
                        .edit(live -> live.edit()
                                .editSpec()
                                .editResources()
                                .addToRequests("storage", new Quantity("3Gi"))
                                .endResources()
                                .endSpec()
                                .build()));
        applyApp(app, web(app, "", home.formatted("3Gi")));
        assertThat(awaitHome(id, "Growing")).contains("3Gi");
        assertThat(podUid(ada, app)).isEqualTo(pod);

        applyApp(app, web(app, "", home.formatted("500Mi")));
        ada.client().stop(app);
        assertThat(claim.get().getSpec().getResources().getRequests()).containsEntry("storage", new Quantity("3Gi"));

        String record = "/api/v1/sessions/" + app + "/record?confirm=" + id + "&home=" + uid;
        eventually()
                .untilAsserted(() -> assertThat(
                                ada.client().send("DELETE", record, null).status())
                        .isEqualTo(200));
        assertThat(claim.get()).isNull();
        assertThat(installation.resource("brokerappuserconfigs", id)).isEmpty();
        installation.kubectl("delete", "storageclass", storage);
    }

    @Test
    void aPodReachesTheBrokerAtTheAddressThatItIsGiven() {
        installation.cluster.requireNodeNetwork();
        int port = Prerequisites.freePort();
        Broker gateway = new Broker(
                installation,
                "gateway",
                Routing.HOST,
                null,
                installation.cluster.apiUrl(),
                "--bind=0.0.0.0",
                "--broker.pods.api.port=" + port);
        try {
            String node = admin.nodes()
                    .list()
                    .getItems()
                    .get(0)
                    .getStatus()
                    .getAddresses()
                    .get(0)
                    .getAddress();
            installation.apply("""
                    apiVersion: v1
                    kind: Service
                    metadata: {name: pod-broker}
                    spec: {ports: [{name: pods, port: 8081}]}
                    ---
                    apiVersion: discovery.k8s.io/v1
                    kind: EndpointSlice
                    metadata: {name: pod-broker, labels: {kubernetes.io/service-name: pod-broker}}
                    addressType: IPv4
                    ports: [{name: pods, port: %d}]
                    endpoints: [{addresses: [%s]}]
                    """.formatted(port, node));
            String app = addApp("""
                    until timeout 5 wget -q -O draft --post-data= --header "Authorization: Bearer $BROKER_SECRET" \\
                      $BROKER_POD_API/v1/activity; do sleep 1; done; mv draft answer""", "");
            Person ada = person();
            gateway.awaitReady();

            ada.client().run(app);

            assertThat(fetch(ada, app, "answer")).contains("\"user\":\"" + ada.address() + "\"");
        } finally {
            gateway.kill();
            installation.kubectl("delete", "service,endpointslice", "pod-broker", "--ignore-not-found");
        }
    }

    private void applyClass(String name, boolean grows) {
        installation.apply("""
                apiVersion: storage.k8s.io/v1
                kind: StorageClass
                metadata: {name: %s}
                provisioner: %s
                allowVolumeExpansion: %s
                """.formatted(
                        name,
                        admin.storage().v1().storageClasses().list().getItems().stream()
                                .filter(each -> "true"
                                        .equals(each.getMetadata()
                                                .getAnnotations()
                                                .get("storageclass.kubernetes.io/is-default-class")))
                                .findFirst()
                                .orElseThrow()
                                .getProvisioner(),
                        grows));
    }

    private String awaitHome(String session, String reason) {
        return eventually()
                .until(
                        () -> status(session).path("home"),
                        home -> home.path("reason").asString("").equals(reason))
                .path("message")
                .asString();
    }
}

package dev.podbroker.selkies.images;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.podbroker.catalog.Catalog;
import dev.podbroker.cluster.BareApiServer;
import dev.podbroker.crds.AppStatus;
import dev.podbroker.crds.ImageTags;
import dev.podbroker.crds.SessionSpec;
import dev.podbroker.kubernetes.Clients;
import dev.podbroker.kubernetes.KubernetesBackend;
import dev.podbroker.kubernetes.SessionObjects;
import dev.podbroker.selkies.SelkiesSettings;
import dev.podbroker.session.Backend;
import dev.podbroker.session.SessionIndex;
import dev.podbroker.settings.BrokerSettings;
import dev.podbroker.settings.ImageSettings.ListTags;
import dev.podbroker.settings.NodeSettings;
import dev.podbroker.store.Subscription;
import dev.podbroker.testing.DockerRegistry;
import dev.podbroker.work.WorkQueue;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** From a pull secret and a real registry to an app's status, on a real API server. */
class TagKeeperIT {
    private static final String NAMESPACE = "pod-broker-system";

    @Test
    void tagsFollowTheRegistryAndOutlastItsFailureAndAChangeOfLeader(@TempDir Path folder) throws IOException {
        try (DockerRegistry open = new DockerRegistry(folder, "");
                DockerRegistry closed = DockerRegistry.withPassword(folder, "ada", "pw");
                BareApiServer api = BareApiServer.start()) {
            open.push("web", "1.9", "1.10");
            open.push("other", "7");
            api.install(NAMESPACE);
            api.apply(NAMESPACE, """
                    apiVersion: gcp.solutions/v1
                    kind: BrokerAppConfig
                    metadata: {name: web}
                    spec: {defaultRepo: "HOST/web", container: {port: 80}}
                    """.replace("HOST", closed.host()));
            try (KubernetesBackend backend = new KubernetesBackend(
                    Clients.connect(api.admin().getConfiguration()),
                    new SessionObjects(NAMESPACE, BrokerSettings.Pods.DEFAULTS),
                    new NodeSettings(NodeSettings.PrePull.NONE, "unused"),
                    true,
                    Clock.systemUTC())) {
                Catalog catalog = new Catalog(backend.store(), name -> true);
                SessionIndex index = new SessionIndex(backend.store());
                backend.start();
                backend.ready().orTimeout(1, TimeUnit.MINUTES).join();
                AppStatus seen = new AppStatus();
                seen.observedGeneration = 1L;
                backend.store()
                        .apps()
                        .updateStatus(backend.store().apps().get("web").orElseThrow(), seen);

                Subscription leader = keeper(backend, catalog, index, ListTags.ALL);
                try (leader) {
                    awaitImages(catalog, "web null false");
                    api.admin().resource(pullSecret(closed.host())).create();
                    awaitImages(catalog, "web [1.10, 1.9] true");

                    open.push("web", "2");
                    SessionSpec session = new SessionSpec();
                    session.appName = "web";
                    session.user = "ada@example.com";
                    session.imageRepo = closed.host() + "/other";
                    backend.store().sessions().create("ada", session);
                    awaitImages(catalog, "web [2, 1.10, 1.9] true", "other [7] true");
                }

                api.admin().resource(pullSecret(closed.host())).delete();
                Subscription next = keeper(backend, catalog, index, ListTags.ALL);
                try (next) {
                    awaitImages(catalog, "web [2, 1.10, 1.9] false", "other [7] false");
                    assertThat(images(catalog).get(0).message).contains("no pull secret");
                }

                Subscription switchedOff = keeper(backend, catalog, index, ListTags.NONE);
                try (switchedOff) {
                    awaitImages(catalog);
                }
            }
        }
    }

    private static TagKeeper keeper(Backend backend, Catalog catalog, SessionIndex index, ListTags mode) {
        return new TagKeeper(
                backend.store().apps(),
                catalog,
                index,
                new ListingPolicy(mode, SelkiesSettings.NONE, true),
                new Registries(backend::pullSecrets, List.of(), Clock.systemUTC()),
                Duration.ofMillis(200),
                WorkQueue::new);
    }

    private static Secret pullSecret(String host) {
        return new SecretBuilder()
                .withMetadata(new ObjectMetaBuilder()
                        .withName("pull")
                        .withNamespace(NAMESPACE)
                        .build())
                .withType("kubernetes.io/dockerconfigjson")
                .withStringData(Map.of(".dockerconfigjson", DockerRegistry.dockerConfig(host, "ada", "pw")))
                .build();
    }

    private static void awaitImages(Catalog catalog, String... expected) {
        await().atMost(Duration.ofMinutes(1))
                .untilAsserted(() -> assertThat(images(catalog))
                        .map(each -> each.repository.split("/", 2)[1] + " " + each.tags + " " + each.complete)
                        .containsExactly(expected));
    }

    private static List<ImageTags> images(Catalog catalog) {
        return requireNonNullElse(catalog.find("web").orElseThrow().stored().status().images, List.of());
    }
}

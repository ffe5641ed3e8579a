package dev.podbroker.install;

import static dev.podbroker.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.podbroker.cluster.BareApiServer;
import dev.podbroker.install.Items.Mode;
import dev.podbroker.store.StoreException;
import dev.podbroker.testing.ToolRun;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** An API server on which installs run with exactly the rights of the chart's hook. */
final class InstallRig implements AutoCloseable {
    static final String NAMESPACE = "brokers";

    final BareApiServer api = BareApiServer.start();
    final Items admin = new Items(api.admin());

    /** What the latest install reported. */
    final List<String> report = new ArrayList<>();

    private final List<KubernetesClient> clients = new ArrayList<>();

    /** The hook's account in a namespace of its own, under these values of the chart. */
    KubernetesClient hook(String namespace, String values) {
        api.apply(api.namespace(namespace), ToolRun.chartTemplate("rbac-install.yaml", namespace, values));
        KubernetesClient client = api.clientOf(namespace, "pod-broker-install");
        clients.add(client);
        eventually()
                .ignoreExceptions()
                .until(() -> client.namespaces().withName(namespace).get() != null);
        return client;
    }

    void install(KubernetesClient client, Release release, Installer.Request request) {
        report.clear();
        new Installer(client, release).install(request, report::add);
    }

    Optional<Item> find(Kind kind, String namespace, String name) {
        return admin.find(Item.named(kind, namespace, name));
    }

    /** Everything that an install could write, in a form that differs once it has. */
    List<String> everything() {
        return Stream.concat(Kind.OF_CERT_MANAGER.stream(), Stream.of(Kind.PRIORITY_CLASS))
                .flatMap(kind -> admin.list(kind, Map.of()).stream())
                .filter(item -> Stream.of("broker", "cert-manager").anyMatch(item.title()::contains))
                .map(item -> item.title() + " " + item.object().getMetadata().getUid() + " "
                        + item.object().getMetadata().getGeneration() + " "
                        + item.object().getMetadata().getAnnotations() + " " + item.at("/status/storedVersions"))
                .toList();
    }

    /** Asserts that an install fails with these words, and has changed nothing. */
    void assertRefused(Runnable install, String... words) {
        List<String> before = everything();
        assertThatThrownBy(install::run)
                .isInstanceOf(StoreException.class)
                .hasMessageContainingAll(words)
                .hasMessageEndingWith("Nothing was changed.");
        assertThat(everything()).isEqualTo(before);
    }

    void remove(Predicate<Item> which, List<Kind> kinds) {
        List<Item> doomed = kinds.stream()
                .flatMap(kind -> admin.list(kind, Map.of()).stream())
                .filter(which)
                .toList();
        doomed.forEach(item -> admin.delete(item, Mode.WRITE));
        eventually()
                .until(() -> doomed.stream().allMatch(item -> admin.find(item).isEmpty()));
    }

    @Override
    public void close() {
        clients.forEach(KubernetesClient::close);
        api.close();
    }
}

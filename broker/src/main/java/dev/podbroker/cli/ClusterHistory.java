package dev.podbroker.cli;

import dev.podbroker.catalog.App;
import dev.podbroker.crds.AppSpec;
import dev.podbroker.kubernetes.Clients;
import dev.podbroker.kubernetes.ClusterApps;
import dev.podbroker.kubernetes.ClusterRevisions;
import dev.podbroker.settings.SettingsException;
import dev.podbroker.store.Revision;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.List;

/** An app on a cluster. */
record ClusterHistory(KubernetesClient client, String namespace, App app) implements History {
    static History open(String name, String namespace) {
        KubernetesClient client = Clients.connect();
        try {
            return new ClusterApps(client, namespace)
                    .find(name)
                    .map(stored -> new ClusterHistory(client, namespace, new App(stored, null)))
                    .orElseThrow(() -> new SettingsException(
                            "there is no app named " + name + " in " + namespace + "; for local mode, add --local"));
        } catch (RuntimeException e) {
            client.close();
            throw e;
        }
    }

    @Override
    public List<Revision> revisions() {
        return new ClusterRevisions(client, namespace).of(app.name());
    }

    @Override
    public String change(AppSpec spec) {
        new ClusterApps(client, namespace).update(app.stored(), spec);
        return "If the app is applied from a file, change that too, or the next apply undoes this.";
    }

    @Override
    public void close() {
        client.close();
    }
}

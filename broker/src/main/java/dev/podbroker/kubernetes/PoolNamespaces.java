package dev.podbroker.kubernetes;

import dev.podbroker.catalog.Cause;
import dev.podbroker.session.StartException;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.client.KubernetesClient;

/** The pools' namespaces. None is ever deleted, since claimed pods stay there, and a stranger's is never taken over. */
final class PoolNamespaces {
    private final KubernetesClient client;
    private final String broker;

    PoolNamespaces(KubernetesClient client, String broker) {
        this.client = client;
        this.broker = broker;
    }

    /**
     * Creates the namespace, or reads it live and makes sure that it is this broker's.
     *
     * @throws StartException if it is not, or is being deleted
     */
    void ensure(String name) {
        Namespace live = client.namespaces().withName(name).get();
        if (live == null) {
            Namespace namespace = new Namespace();
            namespace.setMetadata(Names.metadata(broker, null, name));
            client.resource(namespace).create();
        } else if (!broker.equals(Names.label(live, Names.BROKER_LABEL))) {
            throw StartException.forGood(new Cause(
                    "NamespaceTaken",
                    "The namespace " + name + " exists, and lacks the label " + Names.BROKER_LABEL + "=" + broker
                            + "."));
        } else {
            UserNamespaces.requireNotDeleted(live);
        }
    }
}

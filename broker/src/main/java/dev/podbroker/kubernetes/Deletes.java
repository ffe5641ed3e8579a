package dev.podbroker.kubernetes;

import io.fabric8.kubernetes.api.model.DeleteOptions;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Preconditions;
import io.fabric8.kubernetes.client.KubernetesClient;

/** Deletes with preconditions, which spare a successor of the same name. fabric8's own delete cannot carry a UID. */
final class Deletes {
    private Deletes() {}

    static String path(Class<? extends HasMetadata> type, String namespace, String name) {
        return path(HasMetadata.getApiVersion(type), namespace, HasMetadata.getPlural(type), name);
    }

    static String path(String apiVersion, String namespace, String plural, String name) {
        String root = apiVersion.contains("/") ? "/apis/" : "/api/";
        return root + apiVersion + "/namespaces/" + namespace + "/" + plural + "/" + name;
    }

    /** Throws a conflict if the preconditions do not hold. */
    static void send(KubernetesClient client, String path, Preconditions preconditions) {
        DeleteOptions options = new DeleteOptions();
        options.setPreconditions(preconditions);
        client.raw(path, "DELETE", options);
    }
}

package dev.podbroker.kubernetes;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import dev.podbroker.settings.SettingsException;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.ConfigBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.fabric8.kubernetes.model.jackson.Jackson2JdkTypesModule;
import tools.jackson.databind.json.JsonMapper;

/** Makes the Kubernetes client. */
public final class Clients {
    private Clients() {}

    /** They are a third of a pod, and a broker never reads them. An update that leaves them out keeps them. */
    @JsonIgnoreProperties("managedFields")
    private interface WithoutManagedFields {}

    /** By KUBECONFIG, or by the pod's service account. */
    public static KubernetesClient connect() {
        return connect(findCluster());
    }

    /** For a broker, whose writes to pods end with its tenure. */
    static KubernetesClient connect(Config found, Tenure tenure) {
        JsonMapper mapper = JsonMapper.builderWithJackson2Defaults()
                .addModule(new Jackson2JdkTypesModule())
                .addMixIn(ObjectMeta.class, WithoutManagedFields.class)
                .build();
        return builder(found)
                .withKubernetesSerialization(new KubernetesSerialization(mapper, true))
                .withHttpClientBuilderConsumer(http -> http.addOrReplaceInterceptor("tenure", tenure))
                .build();
    }

    public static KubernetesClient connect(Config found) {
        return builder(found).build();
    }

    static Config findCluster() {
        Config found = Config.autoConfigure(null);
        if (found.getCurrentContext() == null && System.getenv("KUBERNETES_SERVICE_HOST") == null) {
            throw new SettingsException("found no cluster: set KUBECONFIG, or try `podbroker local`, which needs none");
        }
        return found;
    }

    private static KubernetesClientBuilder builder(Config found) {
        return new KubernetesClientBuilder()
                .withConfig(new ConfigBuilder(found)
                        .withUserAgent("pod-broker")
                        // Or fabric8, finding no token to renew, would parse the kubeconfig again before every call.
                        .withOauthTokenProvider(hasOnlyACertificate(found) ? () -> null : found.getOauthTokenProvider())
                        // Callers have their own back-off, and a user should hear of an outage within seconds.
                        .withRequestRetryBackoffLimit(1)
                        .withRequestTimeout(8000)
                        .withConnectionTimeout(5000)
                        .withWatchReconnectInterval(200)
                        // Every call would share, and hang with, one dead HTTP/2 connection.
                        .withHttp2Disable(true)
                        // fabric8's plain HTTP watches garble text beyond ASCII, and can hang on a dead connection.
                        .withOnlyHttpWatches(false)
                        .withWatchList(false)
                        .build());
    }

    private static boolean hasOnlyACertificate(Config config) {
        return (config.getClientCertData() != null || config.getClientCertFile() != null)
                && config.getOauthToken() == null
                && config.getAutoOAuthToken() == null
                && config.getOauthTokenProvider() == null
                && config.getAuthProvider() == null;
    }
}

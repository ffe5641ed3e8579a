package dev.podbroker.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.http.StandardHttpRequest;
import io.fabric8.kubernetes.client.utils.TokenRefreshInterceptor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Nothing is sent: a token that appears in the kubeconfig shows whether a call would read that file again. */
class ClientsTest {
    private static final String CERTIFICATE = "client-certificate-data: Y2VydA==";

    @TempDir
    Path folder;

    @Test
    void aClientWithOnlyACertificateDoesNotReadItsKubeconfigAgain() throws IOException {
        assertThat(authorizationOnceTheTokenIsNew(CERTIFICATE)).isEmpty();
    }

    @Test
    void aRotatedTokenIsPickedUp() throws IOException {
        assertThat(authorizationOnceTheTokenIsNew("token: old")).containsExactly("Bearer new");
        assertThat(authorizationOnceTheTokenIsNew("token: old, " + CERTIFICATE)).containsExactly("Bearer new");
    }

    @Test
    void aBrokersClientSkipsManagedFieldsAndKeepsTheRest() throws IOException {
        String pod = """
                {"apiVersion":"v1","kind":"Pod","metadata":{"name":"one",%s"newField":1},"spec":{"nodeName":"node"}}""";
        String managed = """
                "managedFields":[{"manager":"kubelet","fieldsV1":{"f:status":{}}}],""";
        Config config = Config.fromKubeconfig(kubeconfig("token: old").toFile());
        try (KubernetesClient client = Clients.connect(config, new Tenure())) {
            var json = client.getKubernetesSerialization();

            assertThat(json.asJson(json.unmarshal(pod.formatted(managed), Pod.class)))
                    .isEqualTo(pod.formatted(""));
        }
    }

    private List<String> authorizationOnceTheTokenIsNew(String user) throws IOException {
        try (KubernetesClient client =
                Clients.connect(Config.fromKubeconfig(kubeconfig(user).toFile()))) {
            kubeconfig("token: new");
            var request = new StandardHttpRequest.Builder().uri("http://127.0.0.1:1/");
            new TokenRefreshInterceptor(
                            client.getConfiguration(), Instant.EPOCH, config -> new CompletableFuture<String>())
                    .before(request, request.build(), null);
            return request.build().headers("Authorization");
        }
    }

    private Path kubeconfig(String user) throws IOException {
        return Files.writeString(folder.resolve("kubeconfig"), """
                apiVersion: v1
                kind: Config
                current-context: test
                clusters: [{name: test, cluster: {server: "http://127.0.0.1:1"}}]
                contexts: [{name: test, context: {cluster: test, user: test}}]
                users: [{name: test, user: {%s}}]
                """.formatted(user));
    }
}

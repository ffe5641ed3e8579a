package dev.podbroker.cluster;

import dev.podbroker.identity.Keys;
import dev.podbroker.settings.BrokerSettings;
import dev.podbroker.store.Json;
import dev.podbroker.testing.Jar;
import dev.podbroker.testing.Prerequisites;
import dev.podbroker.testing.ToolRun;
import io.fabric8.kubernetes.client.Config;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** A namespace of its own, prepared by {@code podbroker install} and infra/rbac.yaml. */
final class Installation {
    final Cluster cluster = Cluster.get();
    final String namespace;

    /** With nothing in it, and not even created. */
    Installation(String namespace) {
        this.namespace = namespace;
    }

    Installation() {
        this("broker-" + Keys.randomHex(4));
        install();
        String rights = Commands.read(Prerequisites.checkout().resolve("infra/rbac.yaml"));
        apply(rights.replace(BrokerSettings.DEFAULT_NAMESPACE, namespace));
    }

    void install() {
        ToolRun.run(
                        Jar.built().command("install", "--namespace", namespace),
                        Map.of(
                                "KUBECONFIG",
                                Commands.temporaryFile(cluster.adminKubeconfig())
                                        .toString()),
                        "")
                .orFail();
    }

    ToolRun tryApply(String yaml) {
        return cluster.kubectl(yaml, "apply", "-n", namespace, "-f", "-");
    }

    void apply(String yaml) {
        tryApply(yaml).orFail();
    }

    void applyCertificate(String secret, String chain, String key) {
        apply(Json.text(Map.of(
                "apiVersion", "v1",
                "kind", "Secret",
                "type", "kubernetes.io/tls",
                "metadata", Map.of("name", secret),
                "stringData", Map.of("tls.crt", chain, "tls.key", key))));
    }

    String kubectl(String... arguments) {
        return cluster.kubectl(
                        "",
                        Stream.concat(Stream.of("-n", namespace), Stream.of(arguments))
                                .toArray(String[]::new))
                .orFail();
    }

    /** One of our resources, as the API server holds it. */
    JsonNode resource(String plural, String name) {
        String text = cluster.admin().raw("/apis/gcp.solutions/v1/namespaces/" + namespace + "/" + plural + "/" + name);
        return text == null ? Json.object() : Json.parse(text, JsonNode.class);
    }

    /** For the service account of a role. */
    String kubeconfig(String role, String apiUrl) {
        String token = kubectl("create", "token", "pod-broker-" + role, "--duration=2h")
                .strip();
        return """
                apiVersion: v1
                kind: Config
                current-context: test
                contexts: [{name: test, context: {cluster: test, user: test}}]
                clusters: [{name: test, cluster: {server: "%s", certificate-authority-data: %s}}]
                users: [{name: test, user: {token: %s}}]
                """.formatted(
                        apiUrl, Config.fromKubeconfig(cluster.adminKubeconfig()).getCaCertData(), token);
    }

    /** Removes the sessions' pods and everything else that would weigh on later tests. */
    void remove() {
        cluster.admin().namespaces().withLabel("app.broker/broker", namespace).delete();
        cluster.admin().namespaces().withName(namespace).delete();
    }
}

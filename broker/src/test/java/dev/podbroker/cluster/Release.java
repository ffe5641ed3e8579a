package dev.podbroker.cluster;

import static dev.podbroker.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.identity.Keys;
import dev.podbroker.testing.Client;
import dev.podbroker.testing.Prerequisites;
import dev.podbroker.testing.ToolRun;
import io.fabric8.kubernetes.api.model.Pod;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The chart in a namespace of its own, which admits only restricted pods. The broker runs in pods. */
final class Release implements AutoCloseable {
    final Installation installation = new Installation("chart-" + Keys.randomHex(4));

    private final String helm = Prerequisites.program("helm").toString();
    private final Balancer balancer = new Balancer();
    private final Path values;

    Release(String url) throws IOException {
        installation.cluster.loadBrokerImage();
        installation.apply("""
                apiVersion: v1
                kind: Namespace
                metadata: {name: %s, labels: {pod-security.kubernetes.io/enforce: restricted}}
                ---
                apiVersion: v1
                kind: Secret
                metadata: {name: pod-broker-proxy}
                stringData: {secret: "%s"}
                """.formatted(installation.namespace, Broker.PROXY_SECRET));
        values = Commands.temporaryFile("""
                image: {tag: test}
                url: %s
                sessionDomain: localhost
                auth: {mode: header, header: {existingSecret: pod-broker-proxy}}
                trustedProxies: [10.244.0.1]
                # So that a failed call shows.
                webhook: {failurePolicy: Fail, timeoutSeconds: 30}
                shutdown: {delaySeconds: 1, streamGraceSeconds: 1}
                javaOptions: -XX:TieredStopAtLevel=1 -XX:+UseSerialGC
                gateway: {resources: {requests: {cpu: 50m}}}
                controller: {resources: {requests: {cpu: 50m}}}
                settings: {nodes: {helper-image: "%s:1"}}
                """.formatted(url, Cluster.BUSYBOX));
    }

    /** Each of {@code sets} is a {@code --set}. Returns once only the new pods are left, and they answer. */
    void install(String... sets) {
        deploy("install", "--values=" + values, sets);
    }

    void upgrade(String... sets) {
        deploy("upgrade", "--reuse-values", sets);
    }

    void uninstall() {
        helm("uninstall", "pod-broker", "--wait", "--ignore-not-found").orFail();
        eventually().until(() -> pods("gateway").isEmpty() && pods("controller").isEmpty());
    }

    /** Through the Service, as the sign-in proxy. */
    Client client() {
        return new Client(balancer.port())
                .with("X-Broker-Proxy-Secret", Broker.PROXY_SECRET)
                .with("X-Forwarded-Proto", "https");
    }

    List<Pod> pods(String role) {
        return installation
                .cluster
                .admin()
                .pods()
                .inNamespace(installation.namespace)
                .withLabel("app.kubernetes.io/component", role)
                .list()
                .getItems();
    }

    /** Each container of both roles, by an id that a restart changes. */
    Set<String> containers() {
        return Stream.of("gateway", "controller")
                .flatMap(role -> pods(role).stream())
                .flatMap(pod -> pod.getStatus().getContainerStatuses().stream())
                .map(status -> status.getContainerID())
                .collect(Collectors.toSet());
    }

    @Override
    public void close() throws IOException {
        try (balancer) {
            System.out.println(report());
            uninstall();
        } finally {
            installation.remove();
        }
    }

    private void deploy(String verb, String source, String... sets) {
        List<String> arguments = new ArrayList<>(List.of(verb, "pod-broker", source, "--wait", "--timeout=5m"));
        arguments.add(Prerequisites.checkout().resolve("infra/helm/pod-broker").toString());
        Stream.of(sets).forEach(set -> arguments.add("--set=" + set));
        ToolRun result = helm(arguments.toArray(String[]::new));
        assertThat(result.exit()).as(() -> result.output() + report()).isZero();
        eventually()
                .until(() -> Stream.of("gateway", "controller")
                        .flatMap(role -> pods(role).stream())
                        .noneMatch(Pod::isMarkedForDeletion));
        balancer.sendTo(new InetSocketAddress(
                installation.kubectl("get", "service/pod-broker", "-o", "jsonpath={.spec.clusterIP}"), 80));
        eventually().ignoreExceptions().until(() -> client().get("/readyz").status() == 200);
    }

    private ToolRun helm(String... arguments) {
        return ToolRun.run(
                Stream.concat(Stream.of(helm, "--namespace", installation.namespace), Stream.of(arguments))
                        .toList(),
                Map.of(),
                "");
    }

    private String report() {
        String scope = "--namespace=" + installation.namespace;
        String ours = "--selector=app.kubernetes.io/part-of=pod-broker";
        return installation.cluster.kubectl("", "get", "pods", scope).output()
                + installation
                        .cluster
                        .kubectl("", "logs", scope, ours, "--prefix", "--tail=20")
                        .output();
    }
}

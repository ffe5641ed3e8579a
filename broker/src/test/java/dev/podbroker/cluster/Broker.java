package dev.podbroker.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.podbroker.settings.Routing;
import dev.podbroker.testing.Client;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** One {@code podbroker serve} process with one role, under that role's service account. */
final class Broker {
    static final String PROXY_SECRET = "the tests' own proxy secret";

    private final Cluster cluster;
    private final Cluster.Port port;
    private final String kubeconfig;
    private final List<String> arguments;
    private Cluster.Running process;

    /** Its public address is {@code url}, or its own if that is null. */
    Broker(Installation installation, String role, Routing routing, String url, String apiUrl, String... more) {
        cluster = installation.cluster;
        port = cluster.reservePort();
        kubeconfig = installation.kubeconfig(role, apiUrl);
        arguments = new ArrayList<>(List.of(
                "serve",
                "--roles=" + role,
                "--namespace=" + installation.namespace,
                "--port=" + port.inside(),
                "--url=" + (url == null ? url() : url),
                "--routing=" + routing,
                "--session-domain=localhost",
                "--broker.nodes.helper-image=" + Cluster.BUSYBOX + ":1",
                "--broker.header.secret=" + PROXY_SECRET));
        arguments.addAll(List.of(more));
        if (arguments.stream().noneMatch(argument -> argument.startsWith("--auth="))) {
            arguments.add("--auth=header");
        }
        start();
    }

    void start() {
        process = cluster.startBroker(kubeconfig, port, arguments);
    }

    void kill() {
        process.kill();
    }

    void signal(String name) {
        process.signal(name);
    }

    boolean alive() {
        return process.alive();
    }

    long pid() {
        return process.pid();
    }

    String output() {
        return process.output();
    }

    String url() {
        return "http://localhost:" + port.outside();
    }

    Client client() {
        return new Client(port.outside()).with("X-Broker-Proxy-Secret", PROXY_SECRET);
    }

    void awaitStatus(String path, int status) {
        await().atMost(Duration.ofMinutes(3))
                .ignoreExceptions()
                .untilAsserted(() -> assertThat(client().get(path).status())
                        .as(process::output)
                        .isEqualTo(status));
    }

    Broker awaitReady() {
        awaitStatus("/readyz", 200);
        return this;
    }
}

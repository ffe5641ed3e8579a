package dev.podbroker.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.awaitility.Awaitility.await;

import dev.podbroker.identity.Keys;
import dev.podbroker.install.Installer;
import dev.podbroker.kubernetes.Clients;
import dev.podbroker.testing.Prerequisites;
import dev.podbroker.testing.TestCa;
import dev.podbroker.testing.ToolRun;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinition;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.springframework.util.FileSystemUtils;

/**
 * A fresh etcd and kube-apiserver on loopback, with RBAC and service accounts' tokens.
 *
 * <p>It has no node and no controllers: no pod runs, owner references collect nothing, and a deleted namespace stays.
 * It reaches a webhook by a {@code clientConfig.url} on loopback.
 */
public final class BareApiServer implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(3);
    private static final int ATTEMPTS = 3;

    private final Path folder;
    private final TestCa.Issued serving = TestCa.issue("localhost");
    private final String adminToken = Keys.randomHex(16);
    private final int port = Prerequisites.freePort();
    private final List<Process> processes = new CopyOnWriteArrayList<>();
    private final Thread atExit = new Thread(this::stop);
    private final KubernetesClient admin = Clients.connect(Config.fromKubeconfig(kubeconfigWith(adminToken)));

    private BareApiServer() throws IOException {
        folder = Files.createTempDirectory("pod-broker-api");
        Runtime.getRuntime().addShutdownHook(atExit);
    }

    /** Returns once it is ready. The flags are further ones for kube-apiserver. */
    public static BareApiServer start(String... flags) {
        Path etcd = program("etcd");
        Path apiServer = program("kube-apiserver");
        try {
            // Another process may take a port between its choice and its use.
            for (int attempt = 1; ; attempt++) {
                BareApiServer server = new BareApiServer();
                boolean ready = false;
                try {
                    server.launch(etcd, apiServer, flags);
                    ready = server.becomesReady();
                    if (ready) {
                        return server;
                    }
                    if (attempt == ATTEMPTS) {
                        throw new IllegalStateException("The API server did not start:\n" + server.log());
                    }
                } finally {
                    if (!ready) {
                        server.close();
                    }
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A client that may do anything. It is closed with the server. */
    public KubernetesClient admin() {
        return admin;
    }

    public String url() {
        return "https://localhost:" + port;
    }

    /** The admin's kubeconfig file. */
    public Path kubeconfig() {
        return folder.resolve("admin.kubeconfig");
    }

    /** The kubeconfig file of a service account that exists. */
    public Path kubeconfig(String namespace, String serviceAccount) {
        String token = admin.serviceAccounts()
                .inNamespace(namespace)
                .withName(serviceAccount)
                .tokenRequest()
                .getStatus()
                .getToken();
        return write(namespace + "." + serviceAccount + ".kubeconfig", kubeconfigWith(token));
    }

    /** A client with the rights of a service account that exists. The caller closes it. */
    public KubernetesClient clientOf(String namespace, String serviceAccount) {
        return Clients.connect(Config.fromKubeconfig(Commands.read(kubeconfig(namespace, serviceAccount))));
    }

    /** Creates the namespace if it is absent, and returns its name. */
    public String namespace(String name) {
        apply("default", "{apiVersion: v1, kind: Namespace, metadata: {name: " + name + "}}");
        return name;
    }

    /** Applies YAML documents server-side, into the namespace unless they name their own. */
    public void apply(String namespace, String yaml) {
        kubectl("---\n" + yaml, "apply", "--server-side", "--force-conflicts", "--namespace", namespace, "-f", "-");
    }

    /** Runs kubectl as the admin, and returns its output. A failure is an AssertionError with that output. */
    public String kubectl(String input, String... arguments) {
        List<String> command = new ArrayList<>(List.of(program("kubectl").toString()));
        command.addAll(List.of(arguments));
        Map<String, String> environment = Map.of(
                "KUBECONFIG", kubeconfig().toString(),
                "KUBECACHEDIR", folder.resolve("cache").toString());
        return ToolRun.run(command, environment, input).orFail();
    }

    /** Runs {@code podbroker install} in this process. */
    public void install(String namespace) {
        new Installer(admin).install(namespace, step -> {});
    }

    /** Loads a file or folder of CRDs, such as those of the shared data, and waits until they are served. */
    public void loadCrds(Path path) {
        String applied = kubectl(
                "",
                "apply",
                "--server-side",
                "--force-conflicts",
                "--validate=false",
                "-o",
                "name",
                "-f",
                path.toString());
        applied.lines()
                .filter(line -> line.startsWith("customresourcedefinition"))
                .map(line -> line.substring(line.indexOf('/') + 1))
                .forEach(name ->
                        await().atMost(PATIENCE).pollDelay(Duration.ZERO).until(() -> discovered(name)));
    }

    /** What etcd and the API server have printed. */
    public String log() {
        return Commands.read(folder.resolve("log"));
    }

    @Override
    public void close() {
        admin.close();
        stop();
        Runtime.getRuntime().removeShutdownHook(atExit);
    }

    private boolean discovered(String definition) {
        CustomResourceDefinition found = admin.apiextensions()
                .v1()
                .customResourceDefinitions()
                .withName(definition)
                .get();
        return found.getSpec().getVersions().stream()
                .filter(version -> version.getServed())
                .map(version -> admin.getApiResources(found.getSpec().getGroup() + "/" + version.getName()))
                .allMatch(served -> served != null
                        && served.getResources().stream()
                                .anyMatch(resource -> definition.startsWith(resource.getName() + ".")));
    }

    private void launch(Path etcd, Path apiServer, String... flags) throws IOException {
        String store = "http://127.0.0.1:" + Prerequisites.freePort();
        Path certificate = write("server.crt", serving.chain());
        Path key = write("server.key", serving.key());
        write("admin.kubeconfig", kubeconfigWith(adminToken));
        spawn(List.of(
                etcd.toString(),
                "--data-dir=" + folder.resolve("etcd"),
                "--unsafe-no-fsync",
                "--log-level=error",
                "--heartbeat-interval=10",
                "--election-timeout=100",
                "--listen-client-urls=" + store,
                "--advertise-client-urls=" + store,
                "--listen-peer-urls=http://127.0.0.1:" + Prerequisites.freePort()));
        List<String> command = new ArrayList<>(List.of(
                apiServer.toString(),
                "--etcd-servers=" + store,
                "--bind-address=127.0.0.1",
                "--advertise-address=127.0.0.1",
                "--secure-port=" + port,
                "--endpoint-reconciler-type=none",
                "--service-cluster-ip-range=10.96.0.0/16",
                "--tls-cert-file=" + certificate,
                "--tls-private-key-file=" + key,
                "--token-auth-file=" + write("tokens.csv", adminToken + ",admin,admin,system:masters\n"),
                "--authorization-mode=RBAC",
                "--service-account-issuer=https://kubernetes.default.svc.cluster.local",
                "--service-account-key-file=" + certificate,
                "--service-account-signing-key-file=" + key,
                // Nothing here would make a namespace's default account, or lift these finalizers.
                "--disable-admission-plugins=ServiceAccount,StorageObjectInUseProtection",
                "--enable-priority-and-fairness=false",
                "--watch-cache=false",
                "--profiling=false"));
        command.addAll(List.of(flags));
        spawn(command);
    }

    private void spawn(List<String> command) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(
                        ProcessBuilder.Redirect.appendTo(folder.resolve("log").toFile()));
        builder.environment().clear();
        builder.environment().put("GOGC", "300"); // Much of a start is otherwise spent collecting garbage.
        processes.add(builder.start());
    }

    private boolean becomesReady() {
        await().atMost(PATIENCE)
                .pollInterval(Duration.ofMillis(200))
                .ignoreExceptionsInstanceOf(KubernetesClientException.class)
                .until(() -> !alive()
                        || ("ok".equals(admin.raw("/readyz")) && admin.raw("/api/v1/namespaces/default") != null));
        return alive();
    }

    private boolean alive() {
        return processes.stream().allMatch(Process::isAlive);
    }

    private void stop() {
        processes.forEach(process -> process.destroyForcibly().onExit().join());
        FileSystemUtils.deleteRecursively(folder.toFile());
    }

    private String kubeconfigWith(String token) {
        return """
                apiVersion: v1
                kind: Config
                current-context: test
                contexts: [{name: test, context: {cluster: test, user: test}}]
                clusters: [{name: test, cluster: {server: "%s", certificate-authority-data: %s}}]
                users: [{name: test, user: {token: "%s"}}]
                """.formatted(
                url(), Base64.getEncoder().encodeToString(serving.chain().getBytes(UTF_8)), token);
    }

    private Path write(String name, String content) {
        try {
            return Files.writeString(folder.resolve(name), content);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Path program(String name) {
        Path tools = Path.of(requireNonNullElse(System.getenv("KUBE_SANDBOX_DIR"), "/var/tmp/kube-sandbox"), "tools");
        return Optional.of(tools.resolve("bin").resolve(name))
                .filter(Files::isExecutable)
                .or(() -> Prerequisites.onPath(name))
                .orElseThrow(() -> Prerequisites.missing(
                        "No " + name + ": put it on PATH, or run `sudo infra/sandbox/kube-sandbox install`."));
    }
}

import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** An etcd and a kube-apiserver on loopback, with no node and no controllers. */
final class ApiServer {
    static final String ACCOUNT_PREFIX = "system:serviceaccount:pod-broker-system:pod-broker-";

    private final Path folder;
    private final Programs programs;
    private final String url;
    private final String secret = UUID.randomUUID().toString();
    private final String store = "http://127.0.0.1:" + Programs.freePort();
    private final HttpClient client;

    /** Returns once it is ready. */
    ApiServer(Path folder, Programs programs) throws Exception {
        this.folder = folder;
        this.programs = programs;
        programs.run(
                "openssl",
                Map.of(),
                words("openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=localhost"
                        + " -addext subjectAltName=IP:127.0.0.1 -keyout server.key -out server.crt"));
        this.client = HttpClient.newBuilder()
                .proxy(HttpClient.Builder.NO_PROXY)
                .sslContext(trusting(folder.resolve("server.crt")))
                .build();
        int port = Programs.freePort();
        this.url = "https://127.0.0.1:" + port;
        start(port);
        // The list is answered once the cache of pods is filled.
        programs.await(
                "the API server",
                Duration.ofMillis(200),
                () -> answers("/readyz") && answers("/api/v1/pods?resourceVersion=0"));
    }

    HttpClient client() {
        return client;
    }

    /** As the admin. */
    HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(URI.create(url + path)).header("Authorization", "Bearer admin-" + secret);
    }

    /** The environment of a program that acts as {@code admin}, {@code gateway} or {@code controller}. */
    Map<String, String> environmentOf(String user) throws Exception {
        Path file = Files.writeString(
                folder.resolve(user + ".kubeconfig"), """
                apiVersion: v1
                kind: Config
                current-context: bench
                contexts: [{name: bench, context: {cluster: bench, user: bench}}]
                clusters: [{name: bench, cluster: {server: "%s", certificate-authority: "%s"}}]
                users: [{name: bench, user: {token: "%s-%s"}}]
                """.formatted(url, folder.resolve("server.crt"), user, secret));
        return Map.of(
                "KUBECONFIG", file.toString(),
                "KUBECACHEDIR", folder.resolve("cache").toString());
    }

    void create(Path manifest) throws Exception {
        programs.run("kubectl", environmentOf("admin"), List.of("kubectl", "create", "-f", manifest.toString()));
    }

    AuditLog auditLog() {
        return new AuditLog(folder.resolve("audit.json"));
    }

    Etcd etcd() {
        return new Etcd(client, store);
    }

    String get(String path) throws Exception {
        return client.send(request(path).build(), BodyHandlers.ofString()).body();
    }

    boolean answers(String path) throws Exception {
        return client.send(request(path).build(), BodyHandlers.discarding()).statusCode() == 200;
    }

    private void start(int port) throws Exception {
        Files.writeString(folder.resolve("tokens.csv"), """
                admin-%1$s,admin,admin,system:masters
                gateway-%1$s,%2$sgateway,gateway
                controller-%1$s,%2$scontroller,controller
                """.formatted(secret, ACCOUNT_PREFIX));
        Files.writeString(folder.resolve("audit.yaml"), """
                apiVersion: audit.k8s.io/v1
                kind: Policy
                omitStages: [RequestReceived]
                rules: [{level: Metadata, users: ["%1$sgateway", "%1$scontroller"]}]
                """.formatted(ACCOUNT_PREFIX));
        // Both share the cores with what is measured, so they collect garbage seldom.
        Map<String, String> environment = Map.of("GOGC", "400");
        programs.start("etcd", environment, words("""
                etcd --data-dir=etcd --unsafe-no-fsync --log-level=error
                --listen-client-urls=%1$s --advertise-client-urls=%1$s --listen-peer-urls=http://127.0.0.1:%2$d
                """.formatted(store, Programs.freePort())));
        // No controller is there to make a namespace's default account.
        programs.start("kube-apiserver", environment, words("""
                kube-apiserver --etcd-servers=%s --bind-address=127.0.0.1 --advertise-address=127.0.0.1 --secure-port=%d
                --endpoint-reconciler-type=none --service-cluster-ip-range=10.96.0.0/16 --profiling=false
                --tls-cert-file=server.crt --tls-private-key-file=server.key
                --token-auth-file=tokens.csv --authorization-mode=RBAC --disable-admission-plugins=ServiceAccount
                --service-account-issuer=https://kubernetes.default.svc.cluster.local
                --service-account-key-file=server.crt --service-account-signing-key-file=server.key
                --audit-policy-file=audit.yaml --audit-log-path=audit.json --audit-log-maxsize=100000
                """.formatted(store, port)));
    }

    private static List<String> words(String command) {
        return List.of(command.strip().split("\\s+"));
    }

    private static SSLContext trusting(Path certificate) throws Exception {
        KeyStore trusted = KeyStore.getInstance("PKCS12");
        trusted.load(null, null);
        try (InputStream in = Files.newInputStream(certificate)) {
            trusted.setCertificateEntry(
                    "server", CertificateFactory.getInstance("X.509").generateCertificate(in));
        }
        TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(trusted);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(null, trust.getTrustManagers(), null);
        return context;
    }
}

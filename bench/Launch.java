import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NoRouteToHostException;
import java.net.Proxy;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.MessageDigest;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** Times launches to their first byte, and writes the milliseconds to {@code DIR/KIND.samples}. bench/run starts it. */
@SuppressWarnings("DefaultPackage") // Run as a source file, whose folder would have to match a package.
public final class Launch {
    private static final String APP = "httpd";
    private static final String FLOOR_POD = "floor";
    private static final int POD_PORT = 8080;
    private static final int POOL_SIZE = 2;
    private static final Pattern POD_IP = Pattern.compile("\"podIP\":\"([0-9.]+)\"");

    private static final int WAIT_SECONDS = 30;
    private static final Duration REPLY_LIMIT = Duration.ofSeconds(WAIT_SECONDS + 5);
    private static final int LONGEST_REPLY = 64 * 1024;
    /** Far below the second after which the kernel would repeat a lost SYN. */
    private static final int PROBE_MILLIS = 20;

    private static final int SETTLE_MILLIS = 300;
    private static final int RELIST_MILLIS = 1000;

    private enum Kind {
        FLOOR,
        RETURNING,
        NEW,
        WARM;

        String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** When the first byte of a reply came, and the pod that the page names. */
    private record Page(long arrived, String pod) {}

    private final HttpClient kubernetes;
    private final HttpClient broker = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();
    private final Path files;
    private final String server;
    private final String namespace;
    private final int brokerPort;
    private final String floorManifest;
    private int newUsers;

    private Launch(Path files, String server, String namespace, int brokerPort) throws Exception {
        // HTTP/2 lets the watch and the create share one connection, so that no handshake is timed.
        this.kubernetes = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_2)
                .proxy(HttpClient.Builder.NO_PROXY)
                .sslContext(tls(files))
                .build();
        this.files = files;
        this.server = server;
        this.namespace = namespace;
        this.brokerPort = brokerPort;
        this.floorManifest = Files.readString(files.resolve("pod.yaml"));
    }

    public static void main(String[] args) throws Exception {
        if (args.length != 8) {
            System.err.println("usage: Launch.java DIR API_URL NAMESPACE BROKER_PORT WARM_UPS SAMPLES SEED KIND,...");
            System.exit(2);
        }
        Launch launch = new Launch(Path.of(args[0]), args[1], args[2], Integer.parseInt(args[3]));
        List<Kind> kinds = Stream.of(args[7].toUpperCase(Locale.ROOT).split(","))
                .map(Kind::valueOf)
                .toList();
        launch.run(kinds, Integer.parseInt(args[4]), Integer.parseInt(args[5]), new Random(Long.parseLong(args[6])));
    }

    private void run(List<Kind> kinds, int warmUps, int samples, Random random) throws Exception {
        List<Kind> order = new ArrayList<>(kinds);
        for (int round = 0; round < warmUps; round++) {
            for (Kind kind : order) {
                report("warm-up", kind, time(kind));
            }
        }
        Map<Kind, List<Long>> gaps = new EnumMap<>(Kind.class);
        order.forEach(kind -> gaps.put(kind, gaps(samples, random)));
        for (int round = 0; round < samples; round++) {
            Collections.shuffle(order, random);
            for (Kind kind : order) {
                Thread.sleep(gaps.get(kind).get(round));
                Duration time = time(kind);
                report("round " + (round + 1) + " of " + samples, kind, time);
                Files.writeString(files.resolve(kind.label() + ".samples"), time.toMillis() + "\n", CREATE, APPEND);
            }
        }
    }

    /**
     * A pod goes in step with the kubelet's relist, so the gap decides where in that cycle the next one starts. Drawing
     * one gap from each equal part of the cycle keeps any kind from being lucky.
     */
    private static List<Long> gaps(int count, Random random) {
        List<Long> gaps = new ArrayList<>();
        for (int part = 0; part < count; part++) {
            gaps.add(SETTLE_MILLIS + Math.round((part + random.nextDouble()) * RELIST_MILLIS / count));
        }
        Collections.shuffle(gaps, random);
        return gaps;
    }

    private static void report(String stage, Kind kind, Duration time) {
        System.out.println("bench: launch: " + stage + ", " + kind.label() + ": " + time.toMillis() + " ms");
    }

    /** Returns once the pod is gone again. */
    private Duration time(Kind kind) throws Exception {
        return switch (kind) {
            case FLOOR -> timeBarePod();
            case RETURNING -> timeSession("returning@" + namespace + ".example");
            case NEW -> timeSession(newUser());
            case WARM -> timeWarmSession(newUser());
        };
    }

    private String newUser() {
        return "new-" + ++newUsers + "@" + namespace + ".example";
    }

    private Duration timeBarePod() throws Exception {
        String pods = pods(namespace);
        HttpRequest create = toKubernetes(pods)
                .header("Content-Type", "application/yaml")
                .POST(BodyPublishers.ofString(floorManifest))
                .build();
        // Version 0 spares the watch a wait for the API server's cache to catch up.
        HttpRequest watch = toKubernetes(pods + "?watch=true&resourceVersion=0&timeoutSeconds=" + WAIT_SECONDS)
                .build();
        HttpResponse<Stream<String>> watching = kubernetes.send(watch, BodyHandlers.ofLines());
        Duration time;
        try (Stream<String> events = watching.body()) {
            require(watching.statusCode() == 200, "the watch got status " + watching.statusCode());
            long began = System.nanoTime();
            String created = send(kubernetes, create, 201);
            String address = events.filter(event -> event.contains(uidField(created)))
                    .map(POD_IP::matcher)
                    .filter(Matcher::find)
                    .findFirst()
                    .orElseThrow(() -> new IOException("the bare pod got no address in " + WAIT_SECONDS + " s"))
                    .group(1);
            try (Socket socket = connectOnceListening(new InetSocketAddress(address, POD_PORT))) {
                Page page = fetch(socket, "/", "Host: " + address);
                require(page.pod().equals(FLOOR_POD), "the bare pod's page came from " + page.pod());
                time = Duration.ofNanos(page.arrived() - began);
            }
        }
        send(kubernetes, toKubernetes(pods + "/" + FLOOR_POD).DELETE().build(), 200);
        awaitGone(namespace, FLOOR_POD);
        return time;
    }

    private Duration timeSession(String user) throws Exception {
        String userId =
                HexFormat.of().formatHex(MessageDigest.getInstance("SHA-1").digest(user.getBytes(UTF_8)), 0, 5);
        return timeLaunch(APP, user, "user-" + userId, (APP + "-" + userId)::equals);
    }

    /** The app is named after the run, since a pool's namespace is the whole cluster's. Returns once it has refilled. */
    private Duration timeWarmSession(String user) throws Exception {
        awaitFullPool();
        Duration time = timeLaunch(namespace, user, "pool-" + namespace, pod -> pod.startsWith(namespace + "-warm-"));
        awaitFullPool();
        return time;
    }

    private void awaitFullPool() throws Exception {
        HttpRequest spares = toKubernetes(pods("pool-" + namespace) + "?labelSelector=app.broker/spare")
                .build();
        await(
                "the pool to fill",
                () -> POD_IP.matcher(send(kubernetes, spares, 200)).results().count() == POOL_SIZE);
    }

    private Duration timeLaunch(String app, String user, String podNamespace, Predicate<String> rightPod)
            throws Exception {
        String path = "/api/v1/sessions/" + app;
        String headers = "Host: localhost:" + brokerPort + "\r\nX-Forwarded-Email: " + user;
        HttpRequest launch = toBroker(path + "?wait=" + WAIT_SECONDS + "s", user)
                .PUT(BodyPublishers.noBody())
                .build();

        long began = System.nanoTime();
        String session = send(broker, launch, 200);
        require(session.contains("\"phase\":\"Running\""), "the session did not start: " + session);
        Page page;
        try (Socket socket = new Socket(Proxy.NO_PROXY)) {
            socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), brokerPort), WAIT_SECONDS * 1000);
            page = fetch(socket, "/" + app + "/", headers);
        }
        require(rightPod.test(page.pod()), "the page came from the wrong pod, " + page.pod());

        // Were the pod somewhere else, it would seem gone at once.
        String pod = send(
                kubernetes, toKubernetes(pods(podNamespace) + "/" + page.pod()).build(), 200);
        require(pod.contains("\"app.broker/user\":\"" + user + "\""), page.pod() + " is not the pod of " + user);
        send(broker, toBroker(path, user).DELETE().build(), 200);
        awaitGone(podNamespace, page.pod());
        await(
                "the session to stop",
                () -> send(broker, toBroker(path, user).build(), 200).contains("\"phase\":\"Stopped\""));
        return Duration.ofNanos(page.arrived() - began);
    }

    private static String uidField(String object) {
        int start = object.indexOf("\"uid\":\"");
        return object.substring(start, object.indexOf(',', start));
    }

    private static Socket connectOnceListening(InetSocketAddress address) throws IOException, InterruptedException {
        long began = System.nanoTime();
        while (inTime(began)) {
            Socket socket = new Socket(Proxy.NO_PROXY);
            try {
                socket.connect(address, PROBE_MILLIS);
                return socket;
            } catch (ConnectException | NoRouteToHostException | SocketTimeoutException notYet) {
                socket.close();
                Thread.sleep(2);
            }
        }
        throw new IOException("the bare pod accepted no connection in " + WAIT_SECONDS + " s");
    }

    private static Page fetch(Socket socket, String path, String headers) throws IOException {
        socket.setSoTimeout(WAIT_SECONDS * 1000);
        String request = "GET " + path + " HTTP/1.1\r\n" + headers + "\r\nConnection: close\r\n\r\n";
        socket.getOutputStream().write(request.getBytes(UTF_8));
        InputStream in = socket.getInputStream();
        byte[] first = in.readNBytes(1);
        long arrived = System.nanoTime();
        String reply = new String(first, UTF_8) + new String(in.readNBytes(LONGEST_REPLY), UTF_8);
        require(reply.startsWith("HTTP/1.1 200 ") && reply.endsWith("\n"), "expected a pod's page, but got: " + reply);
        return new Page(arrived, reply.substring(reply.indexOf("\r\n\r\n")).strip());
    }

    private void awaitGone(String podNamespace, String pod) throws Exception {
        HttpRequest get = toKubernetes(pods(podNamespace) + "/" + pod).build();
        await("the pod " + pod + " to go", () -> {
            int status = kubernetes.send(get, BodyHandlers.discarding()).statusCode();
            require(status == 200 || status == 404, get + " got status " + status);
            return status == 404;
        });
    }

    private static void await(String what, Callable<Boolean> condition) throws Exception {
        long began = System.nanoTime();
        while (!condition.call()) {
            require(inTime(began), "waited " + WAIT_SECONDS + " s for " + what);
            Thread.sleep(25);
        }
    }

    private static boolean inTime(long began) {
        return Duration.ofNanos(System.nanoTime() - began).toSeconds() < WAIT_SECONDS;
    }

    private static String pods(String podNamespace) {
        return "/api/v1/namespaces/" + podNamespace + "/pods";
    }

    private HttpRequest.Builder toKubernetes(String path) {
        return HttpRequest.newBuilder(URI.create(server + path)).timeout(REPLY_LIMIT);
    }

    private HttpRequest.Builder toBroker(String path, String user) {
        return HttpRequest.newBuilder(URI.create("http://localhost:" + brokerPort + path))
                .header("X-Forwarded-Email", user)
                .timeout(REPLY_LIMIT);
    }

    private static String send(HttpClient client, HttpRequest request, int status)
            throws IOException, InterruptedException {
        HttpResponse<String> reply = client.send(request, BodyHandlers.ofString());
        require(reply.statusCode() == status, request + " got status " + reply.statusCode() + ": " + reply.body());
        return reply.body();
    }

    private static void require(boolean holds, String otherwise) throws IOException {
        if (!holds) {
            throw new IOException(otherwise);
        }
    }

    private static SSLContext tls(Path files) throws IOException, GeneralSecurityException {
        char[] password = "bench".toCharArray();
        KeyStore store = KeyStore.getInstance(files.resolve("client.p12").toFile(), password);
        try (InputStream authority = Files.newInputStream(files.resolve("ca.crt"))) {
            store.setCertificateEntry(
                    "ca", CertificateFactory.getInstance("X.509").generateCertificate(authority));
        }
        KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(store, password);
        TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(store);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
        return context;
    }
}

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.MessageDigest;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/**
 * Just enough of a Kubernetes API server, on loopback, for a broker to load the classes that it needs with a real one:
 * TLS, lists, watches and writes. It checks nothing, and no test relies on it.
 *
 * <p>It writes {@code tls.crt}, {@code tls.key} and lastly {@code kubeconfig} to the given folder, and ends with its
 * standard input.
 */
public final class StandInApi {
    private static final String PASSWORD = "training";
    private static final Pattern PATH = Pattern.compile(
            "/(?:api|apis/[^/]+)/v[^/]+(?:/namespaces/(?<namespace>[^/]+)(?=/))?/(?<plural>[^/]+)(?:/(?<name>[^/]+))?(?:/status)?");
    private static final String STATUS = ",\"status\":{";
    private static final Pattern NAME = Pattern.compile("\"name\":\"([^\"]+)\"");
    private static final Pattern SELECTOR = Pattern.compile("(?:label|field)Selector=([^&]+)");
    private static final Pattern STRING_DATA = Pattern.compile("\"stringData\":(\\{[^}]*})");
    private static final Pattern VALUE = Pattern.compile(":\"([^\"]*)\"");
    private static final String MISSING =
            "{\"apiVersion\":\"v1\",\"kind\":\"Status\",\"reason\":\"NotFound\",\"code\":404}";

    private final Map<String, String> objects = new TreeMap<>();
    private final Map<Query, OutputStream> watches = new HashMap<>();
    private int version = 1;

    private record Reply(int status, String body) {}

    /** Objects stay text, so a selector is matched against the whole of one. */
    private record Query(String prefix, List<String> terms) {
        static Query of(String prefix, String query) {
            List<String> terms = new ArrayList<>();
            SELECTOR.matcher(query).results().forEach(selector -> {
                for (String term : selector.group(1).split(",", -1)) {
                    terms.add('"' + term.replace("metadata.", "").replace("=", "\":\"") + '"');
                }
            });
            return new Query(prefix, terms);
        }

        boolean matches(String key, String object) {
            return key.startsWith(prefix) && terms.stream().allMatch(object::contains);
        }
    }

    public static void main(String[] args) throws Exception {
        Path folder = Path.of(args[0]);
        ServerSocket server =
                tls(folder).getServerSocketFactory().createServerSocket(0, 100, InetAddress.getLoopbackAddress());
        StandInApi api = new StandInApi();
        api.write("brokerappconfigs/training/", """
                {"apiVersion":"gcp.solutions/v1","kind":"BrokerAppConfig",\
                "metadata":{"name":"hello","namespace":"training"},\
                "spec":{"defaultRepo":"localhost/hello","container":{"port":80},"home":{"size":"1Gi"},\
                "authorizedUsers":[".*"],"idle":{"timeout":"30m"},"defaultTier":"small",\
                "nodeTiers":[{"name":"small","resources":{"requests":{"cpu":"1"}}}]}}""");
        Path kubeconfig = Files.writeString(folder.resolve("kubeconfig.new"), """
                current-context: training
                contexts: [{name: training, context: {cluster: training, user: training}}]
                clusters: [{name: training, cluster: {server: "https://127.0.0.1:%d", certificate-authority: tls.crt}}]
                users: [{name: training, user: {token: training}}]
                """.formatted(server.getLocalPort()));
        Files.move(kubeconfig, folder.resolve("kubeconfig"));
        beside(() -> {
            while (true) {
                Socket client = server.accept();
                beside(() -> api.serve(client));
            }
        });
        System.in.transferTo(OutputStream.nullOutputStream());
    }

    private static SSLContext tls(Path folder) throws IOException, GeneralSecurityException, InterruptedException {
        Path file = folder.resolve("keys.p12");
        List<String> keytool = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(), "-keystore", file.toString()));
        keytool.addAll(
                List.of(("-J-XX:TieredStopAtLevel=1 -genkeypair -alias api -keyalg RSA -keysize 2048 -dname CN=api"
                                + " -ext san=ip:127.0.0.1 -storepass " + PASSWORD)
                        .split(" ")));
        new ProcessBuilder(keytool).inheritIO().start().waitFor();
        KeyStore store = KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
        writePem(
                folder.resolve("tls.crt"),
                "CERTIFICATE",
                store.getCertificate("api").getEncoded());
        writePem(
                folder.resolve("tls.key"),
                "PRIVATE KEY",
                store.getKey("api", PASSWORD.toCharArray()).getEncoded());
        KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
        keys.init(store, PASSWORD.toCharArray());
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keys.getKeyManagers(), null, null);
        return context;
    }

    private static void writePem(Path file, String label, byte[] content) throws IOException {
        String text = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(content);
        Files.writeString(file, "-----BEGIN %s-----\n%s\n-----END %s-----\n".formatted(label, text, label));
    }

    private void serve(Socket client) throws IOException, GeneralSecurityException {
        try (client) {
            client.setTcpNoDelay(true);
            InputStream in = new BufferedInputStream(client.getInputStream());
            OutputStream out = client.getOutputStream();
            while (true) {
                String[] request = line(in).split(" ", -1);
                Map<String, String> headers = new HashMap<>();
                for (String header = line(in); !header.isEmpty(); header = line(in)) {
                    String[] parts = header.split(": *", 2);
                    headers.put(parts[0].toLowerCase(Locale.ROOT), parts[1]);
                }
                byte[] body = in.readNBytes(Integer.parseInt(headers.getOrDefault("content-length", "0")));
                URI target = URI.create(request[1]);
                Matcher path = PATH.matcher(target.getPath());
                Reply reply = new Reply(404, MISSING);
                if (path.matches()) {
                    String namespace = path.group("namespace");
                    Query query = Query.of(
                            path.group("plural") + "/" + (namespace == null ? "" : namespace + "/"),
                            String.valueOf(target.getQuery()));
                    if (headers.containsKey("sec-websocket-key")) {
                        watch(query, headers.get("sec-websocket-key"), out);
                        in.read(); // Its first frame is its last.
                        return;
                    }
                    String text = new String(body, UTF_8);
                    if (target.getPath().endsWith("/status")) {
                        text = withStatusOf(text, query.prefix() + path.group("name"));
                    }
                    reply = answer(request[0], query, path.group("name"), text);
                }
                out.write("HTTP/1.1 %d \r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n%s"
                        .formatted(reply.status(), reply.body().getBytes(UTF_8).length, reply.body())
                        .getBytes(UTF_8));
            }
        }
    }

    private synchronized Reply answer(String method, Query query, String name, String body) {
        if (method.equals("POST") || method.equals("PUT")) {
            return new Reply(200, write(query.prefix(), encodeSecret(body)));
        }
        if (name != null) {
            String object = objects.get(query.prefix() + name);
            return object == null ? new Reply(404, MISSING) : new Reply(200, object);
        }
        List<String> items = objects.keySet().stream()
                .filter(key -> query.matches(key, objects.get(key)))
                .map(objects::get)
                .toList();
        return new Reply(200, "{\"metadata\":{\"resourceVersion\":\"%d\"},\"items\":%s}".formatted(version, items));
    }

    private synchronized String write(String prefix, String given) {
        Matcher name = NAME.matcher(given);
        String key = prefix + (name.find(given.indexOf("\"metadata\"")) ? name.group(1) : "");
        boolean known = objects.containsKey(key);
        // These come first, so that the object's own outrank them.
        String stamps =
                "\"namespace\":\"%s\",\"uid\":\"%s\",\"generation\":1,\"creationTimestamp\":\"%s\",\"resourceVersion\":\"0\","
                        .formatted(
                                prefix.split("/", -1)[1],
                                UUID.nameUUIDFromBytes(key.getBytes(UTF_8)),
                                Instant.now().truncatedTo(ChronoUnit.SECONDS));
        String object = given.replaceFirst("\"metadata\":\\{", "$0" + stamps)
                .replaceAll("\"resourceVersion\":\"\\d+", "\"resourceVersion\":\"" + ++version);
        objects.put(key, object);
        String event = "{\"type\":\"%s\",\"object\":%s}".formatted(known ? "MODIFIED" : "ADDED", object);
        watches.entrySet().removeIf(watch -> watch.getKey().matches(key, object) && !send(event, watch.getValue()));
        return object;
    }

    /** The stored object, with the status of the given one. A status is an object's last field. */
    private synchronized String withStatusOf(String given, String key) {
        String stored = objects.getOrDefault(key, given);
        if (!given.contains(STATUS)) {
            return stored;
        }
        int end = stored.contains(STATUS) ? stored.indexOf(STATUS) : stored.length() - 1;
        return stored.substring(0, end) + given.substring(given.indexOf(STATUS));
    }

    /** Turns {@code stringData} into {@code data}. Escapes stay as they are, since only the values' lengths matter. */
    private static String encodeSecret(String object) {
        Matcher plain = STRING_DATA.matcher(object);
        if (!plain.find()) {
            return object;
        }
        String encoded = VALUE.matcher(plain.group(1))
                .replaceAll(value -> ":\""
                        + Base64.getEncoder().encodeToString(value.group(1).getBytes(UTF_8)) + '"');
        return object.replace(plain.group(), "\"data\":" + encoded);
    }

    private synchronized void watch(Query query, String key, OutputStream out)
            throws IOException, GeneralSecurityException {
        byte[] accept = MessageDigest.getInstance("SHA-1")
                .digest((key + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11").getBytes(ISO_8859_1));
        out.write("HTTP/1.1 101 \r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: %s\r\n\r\n"
                .formatted(Base64.getEncoder().encodeToString(accept))
                .getBytes(ISO_8859_1));
        watches.put(query, out);
        // What was written since the list.
        objects.forEach((name, object) -> {
            if (query.matches(name, object)) {
                send("{\"type\":\"MODIFIED\",\"object\":" + object + "}", out);
            }
        });
    }

    /** As one text frame. Every event is between 126 bytes and 64 KiB long. */
    private static boolean send(String event, OutputStream out) {
        byte[] text = event.getBytes(UTF_8);
        try {
            new DataOutputStream(out).writeInt(0x817e0000 | text.length);
            out.write(text);
            return true;
        } catch (IOException gone) {
            return false;
        }
    }

    private static String line(InputStream in) throws IOException {
        StringBuilder line = new StringBuilder();
        for (int next = in.read(); next != '\n'; next = in.read()) {
            if (next < 0) {
                throw new EOFException();
            }
            line.append((char) next);
        }
        return line.toString().strip();
    }

    private interface Job {
        void run() throws IOException, GeneralSecurityException;
    }

    private static void beside(Job job) {
        Thread thread = new Thread(() -> {
            try {
                job.run();
            } catch (IOException gone) {
                // The client has left.
            } catch (GeneralSecurityException e) {
                throw new IllegalStateException("every JDK has SHA-1", e);
            }
        });
        thread.setDaemon(true);
        thread.start();
    }
}

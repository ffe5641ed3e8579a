package dev.podbroker.cluster;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.awaitility.Awaitility.await;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.internal.SSLUtils;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;

/** Stands between a broker and the real API server, and breaks the line in the ways that networks do. */
final class ApiProxy implements AutoCloseable {
    /** The API server's own event. It sends one only after its cache has turned over, which a young cluster's has not. */
    private static final String EXPIRED = """
            {"type":"ERROR","object":{"kind":"Status","apiVersion":"v1","status":"Failure","reason":"Expired","code":410}}""";

    /** A request that was held for this long gets a new connection, as the server may be about to end the old one. */
    private static final long STALE_NANOS = Duration.ofSeconds(1).toNanos();

    /** The status is the API server's, or 0 if the line was cut first. */
    record Request(String head, String body, CompletableFuture<Integer> status) {
        private static final Pattern LENGTH = Pattern.compile("(?i)\r\ncontent-length: (\\d+)");

        /** Null at the end of the connection. */
        private static Request read(InputStream in) throws IOException {
            StringBuilder head = new StringBuilder();
            while (head.indexOf("\r\n\r\n", Math.max(0, head.length() - 4)) < 0) {
                int next = in.read();
                if (next < 0) {
                    return null;
                }
                head.append((char) next);
            }
            Matcher length = LENGTH.matcher(head);
            byte[] body = in.readNBytes(length.find() ? Integer.parseInt(length.group(1)) : 0);
            return new Request(head.toString(), new String(body, ISO_8859_1), new CompletableFuture<>());
        }

        /** The method and the target. */
        String line() {
            return head.substring(0, head.indexOf(" HTTP/"));
        }

        private boolean upgrades() {
            return head.toLowerCase(Locale.ROOT).contains("\r\nupgrade: websocket");
        }
    }

    private final ServerSocket listener = new ServerSocket(0, 200, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Set<Link> links = ConcurrentHashMap.newKeySet();
    /** The latest watch of each {@link #subjectOf subject}. */
    private final Map<String, Link> watches = new ConcurrentHashMap<>();

    private final KubernetesClient admin;
    private final SSLContext tls;

    /** The status line and headers with which everything is answered, if it is. */
    private volatile String refusal;
    /** Requests for which this holds wait until it no longer does. */
    volatile Predicate<String> held = request -> false;
    /** Sees each request whole, and may take its time. What it turns down is lost, with its connection. */
    volatile Predicate<Request> gate = request -> true;
    /** A new watch for which this holds is told that its version has expired. */
    volatile Predicate<String> expires = request -> false;

    final AtomicInteger refusals = new AtomicInteger();
    final Queue<String> requests = new ConcurrentLinkedQueue<>();

    ApiProxy(KubernetesClient admin) throws Exception {
        this.admin = admin;
        // No client certificate, so that the broker is known by its own token alone.
        tls = SSLUtils.sslContext(null, SSLUtils.trustManagers(admin.getConfiguration()));
        threads.execute(() -> {
            try {
                while (true) {
                    Link link = new Link(listener.accept());
                    threads.execute(link::fromBroker);
                }
            } catch (IOException closed) {
                links.forEach(Link::cut);
            }
        });
    }

    int port() {
        return listener.getLocalPort();
    }

    /** Cuts every connection, and answers 503 from now on, or no longer. */
    void setDown(boolean now) {
        refusal = now ? "503 Service Unavailable" : null;
        links.forEach(Link::cut);
    }

    /** Answers 429 from now on, or no longer. Open watches go on, as they do on a server that is overloaded. */
    void setThrottled(boolean now) {
        refusal = now ? "429 Too Many Requests\r\nRetry-After: 1" : null;
    }

    /** The open watches stay connected, and nothing passes on them again. */
    void silenceWatches() {
        links.forEach(link -> link.silent = link.watch);
    }

    /** What a watch or a list is of, whichever version it begins at and however its selectors are ordered. */
    static String subjectOf(String request) {
        return Stream.of(request.split("[?&]|%2C|Selector="))
                .filter(part ->
                        !part.matches("(resourceVersion\\w*|timeoutSeconds|watch|allowWatchBookmarks|limit)=.*"))
                .sorted()
                .collect(Collectors.joining(" "));
    }

    /** Whether what this request watches has been listed since {@link #requests} was last cleared. */
    boolean hasListed(String watch) {
        return requests.stream()
                .anyMatch(
                        call -> !call.contains("watch=true") && subjectOf(call).equals(subjectOf(watch)));
    }

    Set<String> watched() {
        return Set.copyOf(watches.keySet());
    }

    /** What was once watched, and has no working watch now. Nodes' helpers are left out, as only a leader watches them. */
    Set<String> unwatched() {
        return watches.entrySet().stream()
                .filter(entry -> !entry.getValue().works() && !entry.getKey().contains("node-helper"))
                .map(Map.Entry::getKey)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** Of the pods that run apps' containers. Those of bundles have a watch of their own. */
    static boolean isPodWatch(String request) {
        return request.contains("/pods?") && request.contains("watch=true") && !request.contains("reservation-broker");
    }

    void cutWatches() {
        links.stream().filter(link -> link.watch).forEach(Link::cut);
    }

    /** Ends whatever was set. Watches that were silenced stay so. */
    void mend() {
        refusal = null;
        held = request -> false;
        gate = request -> true;
        expires = request -> false;
    }

    @Override
    public void close() throws IOException {
        listener.close();
        threads.shutdown();
    }

    private final class Link {
        private final Socket broker;
        private volatile Socket server;
        private volatile Request current;
        private volatile boolean watch;
        private volatile boolean silent;
        private volatile boolean expired;
        /** A request that waits at the gate outlives the server's end of an idle connection. */
        private volatile boolean holding;

        Link(Socket broker) {
            this.broker = broker;
            links.add(this);
        }

        boolean works() {
            return !silent && !expired && current.status().getNow(0) == 101;
        }

        void fromBroker() {
            try {
                broker.setTcpNoDelay(true);
                InputStream in = new BufferedInputStream(broker.getInputStream());
                for (Request request = Request.read(in); request != null && pass(request); request = Request.read(in)) {
                    if (request.upgrades()) {
                        for (String bytes = read(in); bytes != null; bytes = read(in)) {
                            write(server, bytes);
                        }
                    }
                }
            } catch (IOException ended) {
                // Either side may hang up.
            }
            cut();
        }

        private boolean pass(Request request) throws IOException {
            String line = request.line();
            String refused = refusal;
            if (refused != null) {
                refusals.incrementAndGet();
                write(broker, "HTTP/1.1 " + refused + "\r\nContent-Length: 0\r\nConnection: close\r\n\r\n");
                return false;
            }
            requests.add(line);
            long arrived = System.nanoTime();
            if (held.test(line)) {
                await().atMost(Duration.ofMinutes(3)).until(() -> !held.test(line));
            }
            holding = true;
            if (!gate.test(request) || broker.isClosed()) {
                request.status().complete(0);
                return false;
            }
            current = request;
            if (server == null || server.isClosed() || System.nanoTime() - arrived > STALE_NANOS) {
                connect();
            }
            holding = false;
            watch = line.contains("watch=true");
            expired = watch && expires.test(line);
            if (watch) {
                watches.put(subjectOf(line), this);
            }
            write(server, request.head() + request.body());
            // So that a write lands even if its sender has given up, or died.
            request.status().join();
            return true;
        }

        private void connect() throws IOException {
            Socket fresh = tls.getSocketFactory()
                    .createSocket(
                            admin.getMasterUrl().getHost(), admin.getMasterUrl().getPort());
            try (Socket old = server) {
                server = fresh;
            }
            fresh.setTcpNoDelay(true);
            threads.execute(() -> fromServer(fresh));
        }

        private void fromServer(Socket from) {
            try (from) {
                InputStream in = from.getInputStream();
                for (String bytes = read(in); bytes != null; bytes = read(in)) {
                    if (bytes.startsWith("HTTP/1.1 ")) {
                        current.status().complete(Integer.valueOf(bytes.substring(9, 12)));
                    }
                    if (expired) {
                        String handshake = bytes.substring(0, bytes.indexOf("\r\n\r\n") + 4);
                        write(broker, handshake + (char) 0x81 + (char) EXPIRED.length() + EXPIRED);
                        expired = false;
                        silent = true;
                    }
                    write(broker, bytes);
                }
            } catch (IOException ended) {
                // Either side may hang up.
            }
            if (from.equals(server) && !silent && !holding) {
                cut();
            }
        }

        private String read(InputStream from) throws IOException {
            byte[] buffer = new byte[32 * 1024];
            int count = from.read(buffer);
            return count < 0 ? null : new String(buffer, 0, count, ISO_8859_1);
        }

        private void write(Socket to, String bytes) throws IOException {
            if (!silent) {
                to.getOutputStream().write(bytes.getBytes(ISO_8859_1));
            }
        }

        void cut() {
            links.remove(this);
            Socket upstream = server;
            try (broker;
                    upstream) {
                silent = true;
            } catch (IOException alreadyBroken) {
                // Closed is all that was wanted.
            }
            if (current != null) {
                current.status().complete(0);
            }
        }
    }
}

package dev.podbroker.cluster;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.awaitility.Awaitility.await;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.internal.SSLUtils;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import javax.net.ssl.SSLContext;

/** Stands between a broker and the real API server, and breaks the line in the ways that networks do. */
final class ApiProxy implements AutoCloseable {
    /** The API server's own event. It sends one only after its cache has turned over, which a young cluster's has not. */
    private static final String EXPIRED = """
            {"type":"ERROR","object":{"kind":"Status","apiVersion":"v1","status":"Failure","reason":"Expired","code":410}}""";

    private final ServerSocket listener = new ServerSocket(0, 200, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Set<Link> links = ConcurrentHashMap.newKeySet();
    private final KubernetesClient admin;
    private final SSLContext tls;

    /** Answers everything with 503. */
    private volatile boolean down;
    /** Requests for which this holds wait until it no longer does. */
    volatile Predicate<String> held = request -> false;
    /** The next watch of pods is told that its version has expired. */
    final AtomicBoolean expireNextPodWatch = new AtomicBoolean();

    final AtomicInteger expiredAnswers = new AtomicInteger();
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

    void setDown(boolean now) {
        down = now;
        links.forEach(Link::cut);
    }

    /** The open watches stay connected, and nothing passes on them again. */
    void silenceWatches() {
        links.forEach(link -> link.silent = link.watch);
    }

    /** Of the pods that run apps' containers. Those of bundles have a watch of their own. */
    static boolean isPodWatch(String request) {
        return request.contains("/pods?") && request.contains("watch=true") && !request.contains("reservation-broker");
    }

    void cutWatches() {
        links.stream().filter(link -> link.watch).forEach(Link::cut);
    }

    @Override
    public void close() throws IOException {
        listener.close();
        threads.shutdown();
    }

    private final class Link {
        private final Socket broker;
        private volatile Socket server;
        private volatile boolean watch;
        private volatile boolean silent;
        private volatile boolean expired;

        Link(Socket broker) {
            this.broker = broker;
            links.add(this);
        }

        void fromBroker() {
            try {
                broker.setTcpNoDelay(true);
                server = tls.getSocketFactory()
                        .createSocket(
                                admin.getMasterUrl().getHost(),
                                admin.getMasterUrl().getPort());
                server.setTcpNoDelay(true);
                threads.execute(this::fromServer);
                for (String bytes = read(broker); bytes != null; bytes = read(broker)) {
                    if (down) {
                        write(
                                broker,
                                "HTTP/1.1 503 Service Unavailable\r\nContent-Length: 0\r\nConnection: close\r\n\r\n");
                        break;
                    }
                    if (bytes.matches("(?s)[A-Z]+ /\\S* HTTP/1.1\r\n.*")) {
                        onRequest(bytes);
                    }
                    write(server, bytes);
                }
            } catch (IOException ended) {
                // Either side may hang up.
            }
            cut();
        }

        private void onRequest(String bytes) {
            String line = bytes.substring(0, bytes.indexOf(" HTTP/"));
            requests.add(line);
            if (held.test(line)) {
                await().atMost(Duration.ofMinutes(3)).until(() -> !held.test(line));
            }
            watch = line.contains("watch=true");
            expired = isPodWatch(line) && expireNextPodWatch.getAndSet(false);
        }

        private void fromServer() {
            try {
                for (String bytes = read(server); bytes != null; bytes = read(server)) {
                    if (expired) {
                        String handshake = bytes.substring(0, bytes.indexOf("\r\n\r\n") + 4);
                        write(broker, handshake + (char) 0x81 + (char) EXPIRED.length() + EXPIRED);
                        expiredAnswers.incrementAndGet();
                        silent = true;
                    }
                    write(broker, bytes);
                }
            } catch (IOException ended) {
                // Either side may hang up.
            }
            if (!silent) {
                cut();
            }
        }

        private String read(Socket from) throws IOException {
            byte[] buffer = new byte[32 * 1024];
            int count = from.getInputStream().read(buffer);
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
        }
    }
}

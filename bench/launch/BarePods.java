package launch;

import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.NoRouteToHostException;
import java.net.Proxy;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The floor: what Kubernetes alone needs to get a page from new pods. */
final class BarePods {
    private static final Pattern NAME = Pattern.compile("\"name\":\"(floor-[0-9]+)\"");
    /** Far below the second after which the kernel would repeat a lost SYN. */
    private static final int PROBE_MILLIS = 20;

    private final Cluster cluster;
    private final String pods;
    private int made;

    BarePods(Cluster cluster) {
        this.cluster = cluster;
        this.pods = Cluster.pods(cluster.namespace());
    }

    Start start(int count) throws Exception {
        Map<String, CompletableFuture<String>> addresses = new HashMap<>();
        List<Callable<Page>> launches = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            String name = "floor-" + ++made;
            String manifest = Manifests.pod(name);
            CompletableFuture<String> address = new CompletableFuture<>();
            addresses.put(name, address);
            launches.add(() -> {
                cluster.create(pods, manifest);
                return visit(name, address.get(Checks.WAIT_SECONDS, TimeUnit.SECONDS));
            });
        }
        try (Stream<String> events = cluster.watch(pods)) {
            // It ends with the stream. Should it end sooner, the launches run out of time.
            var unused = CompletableFuture.runAsync(() -> events.forEach(event -> noteAddress(event, addresses)));
            return Start.of(launches);
        }
    }

    /** Returns once they are gone. */
    void stop() throws Exception {
        cluster.delete(pods);
        cluster.awaitNone(pods + "?limit=1");
    }

    private static void noteAddress(String event, Map<String, CompletableFuture<String>> addresses) {
        Matcher name = NAME.matcher(event);
        Matcher address = Cluster.POD_IP.matcher(event);
        if (name.find() && address.find() && addresses.containsKey(name.group(1))) {
            addresses.get(name.group(1)).complete(address.group(1));
        }
    }

    private static Page visit(String name, String address) throws IOException, InterruptedException {
        try (Socket socket = connectOnceListening(new InetSocketAddress(address, Manifests.PORT))) {
            Page page = Page.fetch(socket, "/", "Host: " + address);
            Checks.require(page.pod().equals(name), "the page of " + name + " came from " + page.pod());
            return page;
        }
    }

    private static Socket connectOnceListening(InetSocketAddress address) throws IOException, InterruptedException {
        long began = System.nanoTime();
        while (Checks.inTime(began)) {
            Socket socket = new Socket(Proxy.NO_PROXY);
            try {
                socket.connect(address, PROBE_MILLIS);
                return socket;
            } catch (ConnectException | NoRouteToHostException | SocketTimeoutException notYet) {
                socket.close();
                Thread.sleep(2);
            }
        }
        throw new IOException("the bare pod accepted no connection in " + Checks.WAIT_SECONDS + " s");
    }
}

package dev.podbroker.cluster;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;

/** A load balancer on loopback that is as unsticky as can be: it moves every connection but a WebSocket on command. */
final class Balancer implements AutoCloseable {
    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Set<Socket> movable = ConcurrentHashMap.newKeySet();
    private Supplier<InetSocketAddress> target = () -> new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

    Balancer() throws IOException {
        threads.execute(this::accept);
    }

    int port() {
        return listener.getLocalPort();
    }

    String url() {
        return "http://localhost:" + port();
    }

    void sendTo(Broker gateway) {
        sendTo(new InetSocketAddress(
                InetAddress.getLoopbackAddress(), gateway.client().port()));
    }

    void sendTo(InetSocketAddress address) {
        sendTo(() -> address);
    }

    /** Asks anew for each connection. */
    synchronized void sendTo(Supplier<InetSocketAddress> choice) {
        target = choice;
        movable.forEach(Balancer::close);
        movable.clear();
    }

    @Override
    public void close() throws IOException {
        listener.close();
        threads.shutdownNow();
    }

    private void accept() {
        try {
            while (true) {
                join(listener.accept());
            }
        } catch (IOException closed) {
            movable.forEach(Balancer::close);
        }
    }

    private synchronized void join(Socket client) {
        Socket gateway = new Socket();
        try {
            client.setTcpNoDelay(true);
            gateway.setTcpNoDelay(true);
            gateway.connect(target.get(), 5000);
        } catch (IOException nobodyThere) {
            close(gateway);
            close(client);
            return;
        }
        movable.add(client);
        threads.execute(() -> pump(client, gateway));
        threads.execute(() -> pump(gateway, client));
    }

    private void pump(Socket from, Socket to) {
        byte[] buffer = new byte[16 * 1024];
        try (from;
                to) {
            for (int count; (count = from.getInputStream().read(buffer)) > 0; ) {
                if (new String(buffer, 0, count, ISO_8859_1).startsWith("HTTP/1.1 101")) {
                    movable.remove(to);
                }
                to.getOutputStream().write(buffer, 0, count);
            }
        } catch (IOException ended) {
            // Either end may go at any time.
        }
        movable.remove(from);
    }

    private static void close(Socket socket) {
        try {
            socket.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

package dev.podbroker.cluster;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.podbroker.testing.Client;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Stands in front of a gateway as a sign-in proxy does, and takes the user from a cookie of its own. That cookie is for
 * the launcher's host alone, so a session's host must know the browser by the hand-off.
 */
final class SignInProxy implements AutoCloseable {
    static final String COOKIE = "_oauth2_proxy";
    private static final Pattern SIGNED_IN =
            Pattern.compile("(?s)([A-Z]+ /\\S* HTTP/1.1\r\n)(.*" + COOKIE + "=([^;\r]+).*)");

    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool();

    SignInProxy() throws IOException {}

    String url() {
        return "http://localhost:" + listener.getLocalPort();
    }

    void forwardTo(Client gateway) {
        threads.execute(() -> {
            try {
                while (true) {
                    Socket browser = listener.accept();
                    Socket broker = new Socket(InetAddress.getLoopbackAddress(), gateway.port());
                    threads.execute(() -> pump(browser, broker, bytes -> signIn(bytes, gateway)));
                    threads.execute(() -> pump(broker, browser, bytes -> bytes));
                }
            } catch (IOException closed) {
                threads.shutdown();
            }
        });
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }

    private static String signIn(String bytes, Client gateway) {
        Matcher request = SIGNED_IN.matcher(bytes);
        if (!request.matches()) {
            return bytes;
        }
        StringBuilder head = new StringBuilder(request.group(1));
        gateway.as(request.group(3)).headers().forEach((name, value) -> head.append(name + ": " + value + "\r\n"));
        return head + request.group(2);
    }

    private static void pump(Socket from, Socket to, UnaryOperator<String> edit) {
        try (from;
                to) {
            byte[] buffer = new byte[64 * 1024];
            for (int count; (count = from.getInputStream().read(buffer)) >= 0; ) {
                to.getOutputStream()
                        .write(edit.apply(new String(buffer, 0, count, ISO_8859_1))
                                .getBytes(ISO_8859_1));
            }
        } catch (IOException ended) {
            // Either side may hang up.
        }
    }
}

package relay;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The app behind the WebSockets. {@code /send/SIZE} sends numbered frames as fast as they are taken, and {@code
 * /echo/SIZE} returns what it gets. It writes its port to the file {@code port}.
 */
final class StreamApp {
    private static final Pattern UPGRADE =
            Pattern.compile("(?is)GET /(send|echo)/(\\d{1,6}) .*\r\nSec-WebSocket-Key: (\\S+)\r\n.*");

    private StreamApp() {}

    public static void main(String[] args) throws IOException {
        var unused = ProcessHandle.current().parent().orElseThrow().onExit().thenRun(() -> System.exit(0));
        String port = System.getenv("BROKER_PORT");
        Files.writeString(Path.of("port"), port);
        try (ServerSocket listener = new ServerSocket(Integer.parseInt(port), 1024, InetAddress.getLoopbackAddress())) {
            while (true) {
                Socket socket = listener.accept();
                new Thread(() -> serve(socket)).start();
            }
        }
    }

    private static void serve(Socket socket) {
        try (Wire wire = new Wire(socket, false, 2048)) {
            Matcher request = UPGRADE.matcher(wire.readHead());
            if (!request.matches()) {
                wire.writeHead("HTTP/1.1 404 Not Found", "Content-Length: 0", "Connection: close");
                return;
            }
            wire.writeHead(
                    "HTTP/1.1 101 Switching Protocols",
                    "Connection: Upgrade",
                    "Upgrade: websocket",
                    "Sec-WebSocket-Accept: " + Wire.acceptFor(request.group(3)));
            byte[] payload = Wire.payload(Integer.parseInt(request.group(2)));
            if (request.group(1).equals("send")) {
                new Thread(wire::closeAtEnd).start();
                send(wire, payload);
            } else {
                echo(wire, payload);
            }
        } catch (IOException ended) {
            // The client judges whether that was too early.
        }
    }

    private static void send(Wire wire, byte[] payload) throws IOException {
        byte[] frame = wire.frame(payload);
        for (long number = 0; ; number++) {
            ByteBuffer.wrap(frame).putLong(frame.length - payload.length, number);
            wire.write(frame);
        }
    }

    private static void echo(Wire wire, byte[] payload) throws IOException {
        while (true) {
            wire.receive(payload);
            wire.write(wire.frame(payload));
        }
    }
}

package dev.podbroker.cluster;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.podbroker.testing.Client;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;

/** A request on a connection of its own, for clients that leave things unread or unfinished. */
final class RawCall implements AutoCloseable {
    private static final String USUAL_ADDRESS = "127.0.0.1";
    private static final byte[] PONG = {(byte) 0x8a, (byte) 0x80, 0, 0, 0, 0};

    private final Socket socket = new Socket();

    /** Connects from a loopback address, and sends nothing yet. */
    RawCall(String from, int port) throws IOException {
        socket.setSoTimeout(60_000);
        socket.setReceiveBufferSize(16 * 1024);
        if (!from.equals(USUAL_ADDRESS)) {
            socket.bind(new InetSocketAddress(from, 0)); // Linux is slow to find a port once thousands are bound.
        }
        socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
    }

    /** Sends the head of a request, with the client's headers. */
    static RawCall of(Client client, String method, String target) throws IOException {
        StringBuilder head = new StringBuilder(method + " " + target + " HTTP/1.1\r\n");
        Client addressed = client.headers().containsKey("Host") ? client : client.with("Host", "localhost");
        addressed.headers().forEach((name, value) -> head.append(name + ": " + value + "\r\n"));
        return new RawCall(USUAL_ADDRESS, client.port()).send(head + "\r\n");
    }

    static RawCall webSocket(Client client, String path) throws IOException {
        return of(
                client.with("Connection", "Upgrade")
                        .with("Upgrade", "websocket")
                        .with("Sec-WebSocket-Version", "13")
                        .with("Sec-WebSocket-Key", "AAAAAAAAAAAAAAAAAAAAAA=="),
                "GET",
                path);
    }

    RawCall send(String text) throws IOException {
        socket.getOutputStream().write(text.getBytes(ISO_8859_1));
        return this;
    }

    /** Reads the start of the reply, and no more. */
    int status() throws IOException {
        return Integer.parseInt(read("HTTP/1.1 200".length()).substring("HTTP/1.1 ".length()));
    }

    String read(int count) throws IOException {
        byte[] bytes = new byte[count];
        new DataInputStream(socket.getInputStream()).readFully(bytes);
        return new String(bytes, ISO_8859_1);
    }

    /** Tells by sending a pong, as reading would end a stall. */
    boolean wasReset() {
        try {
            socket.getOutputStream().write(PONG);
            return false;
        } catch (IOException e) {
            return true;
        }
    }

    /** Resets the connection. */
    @Override
    public void close() {
        try (socket) {
            if (!socket.isClosed()) {
                socket.setSoLinger(true, 0);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

package dev.podbroker.cluster;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.podbroker.testing.Client;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;

/** A WebSocket to one of the {@link DrillApps}, read frame by frame so that it shows how it ends. */
final class DrillStream implements AutoCloseable {
    /** What {@link #read} returns for a frame of the app's. */
    static final int DATA = 0;

    private final Socket socket;
    private final DataInputStream in;

    DrillStream(Client user, String url, String path) throws IOException {
        socket = new Socket(InetAddress.getLoopbackAddress(), user.port());
        socket.setSoTimeout(60_000);
        in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
        StringBuilder request = new StringBuilder("GET " + path + " HTTP/1.1\r\n");
        user.with("Host", URI.create(url).getAuthority())
                .with("Connection", "Upgrade")
                .with("Upgrade", "websocket")
                .with("Sec-WebSocket-Version", "13")
                .with("Sec-WebSocket-Key", "AAAAAAAAAAAAAAAAAAAAAA==")
                .headers()
                .forEach((name, value) -> request.append(name + ": " + value + "\r\n"));
        socket.getOutputStream().write((request + "\r\n").getBytes(ISO_8859_1));
        StringBuilder head = new StringBuilder();
        while (head.indexOf("\r\n\r\n") < 0) {
            head.append((char) in.readUnsignedByte());
        }
        if (!head.toString().startsWith("HTTP/1.1 101")) {
            socket.close();
            throw new DrillUser.RefusedException("the upgrade at " + url, head);
        }
    }

    /**
     * Returns {@link #DATA}, or the code of a close frame.
     *
     * @throws IOException if the connection ends without one, or within a frame
     */
    int read() throws IOException {
        while (true) {
            int opcode = in.readUnsignedByte() & 0x0f;
            byte[] payload = new byte[in.readUnsignedByte()];
            in.readFully(payload);
            if (opcode == 8) {
                return (payload[0] & 0xff) << 8 | (payload[1] & 0xff);
            } else if (opcode < 8) {
                return DATA;
            }
        }
    }

    /** As {@link #read}, but goes on through all that has arrived. */
    int catchUp() throws IOException {
        int last = read();
        while (last == DATA && in.available() > 0) {
            last = read();
        }
        return last;
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}

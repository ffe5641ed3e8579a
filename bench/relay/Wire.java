package relay;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.Random;
import java.util.concurrent.ThreadLocalRandom;

/** Either end of a WebSocket, with as little work of its own as can be, so that the cores are left to the proxy. */
final class Wire implements Closeable {
    private static final int BINARY = 0x82;
    private static final int PING = 0x89;
    private static final int PONG = 0x8A;
    private static final int MASKED = 0x80;

    private final Socket socket;
    private final DataInputStream in;
    private final boolean client;

    Wire(Socket socket, boolean client, int bufferSize) throws IOException {
        socket.setTcpNoDelay(true);
        this.socket = socket;
        this.in = new DataInputStream(new BufferedInputStream(socket.getInputStream(), bufferSize));
        this.client = client;
    }

    /** The same bytes at both ends. */
    static byte[] payload(int size) {
        byte[] payload = new byte[size];
        new Random(size).nextBytes(payload);
        return payload;
    }

    static String acceptFor(String key) {
        try {
            byte[] text = (key + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11").getBytes(ISO_8859_1);
            return Base64.getEncoder()
                    .encodeToString(MessageDigest.getInstance("SHA-1").digest(text));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JDK has SHA-1", e);
        }
    }

    String readHead() throws IOException {
        StringBuilder head = new StringBuilder();
        while (head.indexOf("\r\n\r\n", head.length() - 4) < 0) {
            head.append((char) in.readUnsignedByte());
        }
        return head.toString();
    }

    void writeHead(String... lines) throws IOException {
        write((String.join("\r\n", lines) + "\r\n\r\n").getBytes(ISO_8859_1));
    }

    /** Reads a binary frame, which must fill the array. Answers the pings that come before it. */
    void receive(byte[] payload) throws IOException {
        int kind = in.readUnsignedByte();
        for (; kind == PING || kind == PONG; kind = in.readUnsignedByte()) {
            readRest(new byte[0]);
            if (kind == PING) {
                write(frame(PONG, new byte[0]));
            }
        }
        if (kind != BINARY) {
            throw new IOException("a frame began with 0x" + Integer.toHexString(kind));
        }
        readRest(payload);
    }

    byte[] frame(byte[] payload) {
        return frame(BINARY, payload);
    }

    private byte[] frame(int kind, byte[] payload) {
        int size = payload.length;
        int lengthBytes = size < 126 ? 0 : size < 65536 ? 2 : 8;
        ByteBuffer frame = ByteBuffer.allocate(2 + lengthBytes + (client ? 4 : 0) + size);
        frame.put((byte) kind).put((byte) ((client ? MASKED : 0) | (size < 126 ? size : size < 65536 ? 126 : 127)));
        if (lengthBytes == 2) {
            frame.putShort((short) size);
        } else if (lengthBytes == 8) {
            frame.putLong(size);
        }
        if (!client) {
            return frame.put(payload).array();
        }
        byte[] mask = new byte[4];
        ThreadLocalRandom.current().nextBytes(mask);
        return frame.put(mask).put(masked(payload.clone(), mask)).array();
    }

    void write(byte[] bytes) throws IOException {
        socket.getOutputStream().write(bytes);
    }

    /** Waits for the other end to leave, so that whoever still writes here learns of it. */
    void closeAtEnd() {
        try (socket) {
            in.transferTo(OutputStream.nullOutputStream());
        } catch (IOException reset) {
            // That is an end too.
        }
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }

    private void readRest(byte[] payload) throws IOException {
        int second = in.readUnsignedByte();
        int brief = second & ~MASKED;
        long size = brief == 127 ? in.readLong() : brief == 126 ? in.readUnsignedShort() : brief;
        if (size != payload.length) {
            throw new IOException("a frame has " + size + " bytes, and not " + payload.length);
        }
        byte[] mask = in.readNBytes((second & MASKED) == 0 ? 0 : 4);
        in.readFully(payload);
        if (mask.length > 0) {
            masked(payload, mask);
        }
    }

    private static byte[] masked(byte[] bytes, byte[] mask) {
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] ^= mask[i & 3];
        }
        return bytes;
    }
}

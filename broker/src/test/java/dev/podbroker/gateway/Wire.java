package dev.podbroker.gateway;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.Checksum;

/** One end of a connection, which sends and reads exactly the bytes that a test says. */
final class Wire implements AutoCloseable {
    /** Only a failing test waits this long. */
    static final Duration LONGEST_WAIT = Duration.ofSeconds(20);

    private final Socket socket;
    private final DataInputStream in;
    private final byte[] scratch = new byte[16 * 1024];

    Wire(Socket socket) throws IOException {
        this.socket = socket;
        socket.setSoTimeout((int) LONGEST_WAIT.toMillis());
        socket.setTcpNoDelay(true);
        in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
    }

    void send(String bytes) throws IOException {
        socket.getOutputStream().write(bytes.getBytes(ISO_8859_1));
    }

    /** Sends a 200 with this body. */
    void answer(String body, String... headers) throws IOException {
        send(head("HTTP/1.1 200 OK\r\nContent-Length: " + body.length(), headers) + body);
    }

    static String head(String start, String... headers) {
        return start + "\r\n" + Stream.of(headers).map(line -> line + "\r\n").collect(Collectors.joining()) + "\r\n";
    }

    static String chunk(String data) {
        return Integer.toHexString(data.length()) + "\r\n" + data + "\r\n";
    }

    Message readHead() throws IOException {
        return new Message(readLine(), readSection(), "");
    }

    /** Reads a head, and the body that it announces. */
    Message read() throws IOException {
        Message head = readHead();
        StringBuilder body = new StringBuilder();
        if (head.header("Transfer-Encoding") != null) {
            for (String data = readChunk(); !data.isEmpty(); data = readChunk()) {
                body.append(data);
            }
        } else if (head.header("Content-Length") != null) {
            body.append(read(Integer.parseInt(head.header("Content-Length"))));
        }
        return new Message(head.startLine(), head.headerLines(), body.toString());
    }

    String read(int count) throws IOException {
        byte[] bytes = new byte[count];
        in.readFully(bytes);
        return new String(bytes, ISO_8859_1);
    }

    /** Empty for the last chunk. */
    String readChunk() throws IOException {
        String data = read(Integer.parseInt(readLine(), 16));
        assertThat(readSection()).as("what follows a chunk").isEmpty();
        return data;
    }

    /** Reads this many bytes into a checksum, and returns their number. */
    long sum(long count, Checksum sum) throws IOException {
        for (long left = count; left > 0; left -= scratch.length) {
            int length = (int) Math.min(left, scratch.length);
            in.readFully(scratch, 0, length);
            sum.update(scratch, 0, length);
        }
        return count;
    }

    /** The same for a body in chunks. */
    long sumChunks(Checksum sum) throws IOException {
        long total = 0;
        for (long length = -1; length != 0; total += length) {
            length = sum(Long.parseLong(readLine(), 16), sum);
            assertThat(readLine()).as("what follows a chunk").isEmpty();
        }
        return total;
    }

    /** Whatever comes before the other end closes. */
    String readToEnd() throws IOException {
        return new String(in.readAllBytes(), ISO_8859_1);
    }

    boolean hasInput() throws IOException {
        return in.available() > 0;
    }

    /** Waits for input, and tells whether it is the end. */
    boolean atEnd() throws IOException {
        in.mark(1);
        boolean ended = in.read() < 0;
        in.reset();
        return ended;
    }

    void shutdownOutput() throws IOException {
        socket.shutdownOutput();
    }

    void reset() throws IOException {
        socket.setSoLinger(true, 0);
        socket.close();
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }

    private List<String> readSection() throws IOException {
        List<String> lines = new ArrayList<>();
        for (String line = readLine(); !line.isEmpty(); line = readLine()) {
            lines.add(line);
        }
        return lines;
    }

    private String readLine() throws IOException {
        StringBuilder line = new StringBuilder();
        for (int octet = in.readUnsignedByte(); octet != '\n'; octet = in.readUnsignedByte()) {
            line.append((char) octet);
        }
        return line.substring(0, line.length() - 1);
    }
}

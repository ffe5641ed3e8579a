package dev.podbroker.gateway;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.ByteBuffer;

/** A WebSocket frame. Its mask, if it has one, is zero. */
record Frame(int opcode, String payload) {
    static final Frame PING = new Frame(9, "");
    static final Frame PONG = new Frame(10, "");

    static Frame data(String payload) {
        return new Frame(2, payload);
    }

    static Frame close(int code) {
        return new Frame(8, bigEndian(code, 2));
    }

    static Frame read(Wire wire) throws IOException {
        String start = wire.read(2);
        int length = start.charAt(1) & 0x7F;
        if (length >= 126) {
            length = wire.read(length == 126 ? 2 : 8).chars().reduce(0, (high, low) -> (high << 8) | low);
        }
        wire.read(start.charAt(1) < 0x80 ? 0 : 4);
        return new Frame(start.charAt(0) & 0x0F, wire.read(length));
    }

    static Frame nextBesidesPings(Wire wire) throws IOException {
        Frame frame = read(wire);
        while (frame.equals(PING)) {
            frame = read(wire);
        }
        return frame;
    }

    String fromApp() {
        return header(0) + payload;
    }

    String fromClient() {
        return header(0x80) + "\0\0\0\0" + payload;
    }

    private String header(int mask) {
        int length = payload.length();
        int extra = length < 126 ? 0 : length < 65536 ? 2 : 8;
        return bigEndian(0x80 | opcode, 1)
                + bigEndian(mask | (extra == 0 ? length : extra == 2 ? 126 : 127), 1)
                + bigEndian(length, extra);
    }

    private static String bigEndian(long value, int bytes) {
        return new String(ByteBuffer.allocate(8).putLong(value).array(), 8 - bytes, bytes, ISO_8859_1);
    }
}

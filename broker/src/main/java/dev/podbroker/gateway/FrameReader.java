package dev.podbroker.gateway;

import io.netty.buffer.ByteBuf;

/** Follows one direction of a WebSocket by its frame headers alone, however the bytes are split. */
final class FrameReader {
    private static final int CLOSE = 8;

    private int headerRead;
    private int headerLength = 2;
    private int lengthEnds = 2;
    private int opcode;
    private long payloadLeft;
    private boolean closeSeen;

    /** Reads from {@code from} to the end of the current frame or of the buffer, and returns where it stopped. */
    int advance(ByteBuf bytes, int from) {
        int at = from;
        int end = bytes.writerIndex();
        while (headerRead < headerLength) {
            if (at == end) {
                return at;
            }
            readHeader(bytes.getUnsignedByte(at++));
        }
        int taken = (int) Math.min(payloadLeft, end - at);
        payloadLeft -= taken;
        if (payloadLeft == 0) {
            headerRead = 0;
        }
        return at + taken;
    }

    boolean betweenFrames() {
        return headerRead == 0;
    }

    /** Whether the frame last read from carries data, and not a ping, pong or close. */
    boolean inData() {
        return opcode < CLOSE;
    }

    boolean closeSeen() {
        return closeSeen;
    }

    private void readHeader(int octet) {
        if (headerRead == 0) {
            opcode = octet & 0x0F;
            closeSeen |= opcode == CLOSE;
            headerLength = 2;
        } else if (headerRead == 1) {
            int length = octet & 0x7F;
            lengthEnds = length == 127 ? 10 : length == 126 ? 4 : 2;
            headerLength = lengthEnds + ((octet & 0x80) == 0 ? 0 : 4);
            payloadLeft = length < 126 ? length : 0;
        } else if (headerRead < lengthEnds) {
            payloadLeft = ((payloadLeft << 8) | octet) & Long.MAX_VALUE;
        }
        headerRead++;
    }
}

package dev.podbroker.gateway;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntSupplier;
import org.junit.jupiter.api.Test;

class FrameReaderTest {
    private static final int[] LENGTHS = {0, 1, 2, 124, 125, 126, 127, 128, 255, 256, 65_535, 65_536, 70_001};
    private static final int[] OPCODES = {0, 1, 2, 9, 10};

    private record End(int offset, boolean data) {}

    @Test
    void findsEveryFramesEndHoweverTheBytesAreSplit() {
        for (int seed = 0; seed < 200; seed++) {
            Random random = new Random(seed);
            StringBuilder stream = new StringBuilder();
            List<End> ends = new ArrayList<>();
            for (int i = 0; i < 12; i++) {
                Frame frame = new Frame(
                        OPCODES[random.nextInt(OPCODES.length)], Flood.noise(LENGTHS[random.nextInt(LENGTHS.length)]));
                stream.append(random.nextBoolean() ? frame.fromClient() : frame.fromApp());
                ends.add(new End(stream.length(), frame.opcode() < 8));
            }
            int longestPiece = List.of(1, 7, 300, 200_000).get(seed % 4);
            FrameReader reader = new FrameReader();

            assertThat(endsFound(reader, stream.toString(), () -> 1 + random.nextInt(longestPiece)))
                    .as("seed %d", seed)
                    .isEqualTo(ends);
            assertThat(reader.closeSeen()).isFalse();
        }
    }

    @Test
    void remembersAClose() {
        FrameReader reader = new FrameReader();
        endsFound(reader, Frame.close(1000).fromApp() + Frame.PING.fromApp(), () -> 1);

        assertThat(reader.closeSeen()).isTrue();
    }

    @Test
    void aLengthThatOverflowsIsAFrameThatNeverEnds() {
        String frame = "\202\177" + "\377".repeat(8) + "payload";

        assertThat(endsFound(new FrameReader(), frame, () -> 3)).isEmpty();
    }

    private static List<End> endsFound(FrameReader reader, String stream, IntSupplier pieceLength) {
        ByteBuf bytes = Unpooled.wrappedBuffer(stream.getBytes(ISO_8859_1));
        List<End> ends = new ArrayList<>();
        for (int at = 0; at < stream.length(); ) {
            bytes.writerIndex(Math.min(stream.length(), at + pieceLength.getAsInt()));
            while (at < bytes.writerIndex()) {
                at = reader.advance(bytes, at);
                if (reader.betweenFrames()) {
                    ends.add(new End(at, reader.inData()));
                }
            }
        }
        return ends;
    }
}

package dev.podbroker.gateway;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;

/** Sends one block over and over, to show that a reader who stalls at the far end stalls the writer. */
final class Flood {
    /** Far more than the kernel's buffers hold. */
    private static final long MOST_BYTES = 256L << 20;

    private final AtomicInteger blocks = new AtomicInteger();
    private final FutureTask<Void> writer;
    private volatile boolean enough;

    private Flood(Wire wire, String block, String end) {
        writer = new FutureTask<>(() -> {
            while (!enough && (long) blocks.get() * block.length() < MOST_BYTES) {
                blocks.incrementAndGet();
                wire.send(block);
            }
            wire.send(end);
            return null;
        });
    }

    /** Returns the number of blocks once the writer is stuck. When it can go on, it sends the last of them and the end. */
    static int untilStalled(Wire wire, String block, String end) {
        Flood flood = new Flood(wire, block, end);
        new Thread(flood.writer, "flood").start();
        AtomicInteger seen = new AtomicInteger();
        await().atMost(Duration.ofMinutes(2)).during(Duration.ofMillis(400)).until(() -> {
            int now = flood.blocks.get();
            return now > 0 && seen.getAndSet(now) == now;
        });
        flood.enough = true;
        assertThat(flood.writer).as("the writer").isNotDone();
        return seen.get();
    }

    /** Floods a body in chunks, and expects all of it at the other end. */
    static void assertPassesUnderPressure(Wire writer, Wire reader) throws IOException {
        String block = noise(100_003);
        int blocks = untilStalled(writer, Wire.chunk(block), Wire.chunk(""));

        StringBuilder got = new StringBuilder();
        for (String data = reader.readChunk(); !data.isEmpty(); data = reader.readChunk()) {
            got.append(data);
        }
        assertThat(got.length()).isGreaterThanOrEqualTo(blocks * block.length());
        assertThat(block.repeat(got.length() / block.length()).contentEquals(got))
                .as("the bytes are the same")
                .isTrue();
    }

    static String noise(int length) {
        byte[] bytes = new byte[length];
        new Random(length).nextBytes(bytes);
        return new String(bytes, ISO_8859_1);
    }
}

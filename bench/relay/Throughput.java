package relay;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/**
 * Takes the app's frames through each proxy in turn, and appends the CPU seconds per GB to {@code SAMPLES.NAME}.
 *
 * <pre>plain|tls CERTIFICATE HOST COOKIE FRAME_BYTES WARM_SECONDS ROUNDS SAMPLES NAME:PID:PORT...</pre>
 */
final class Throughput {
    private static final int STREAMS = 4;
    private static final int ROUND_SECONDS = 2;

    private final Dialer dialer;
    private final Dialer.Visitor visitor;
    private final int frameBytes;

    private Throughput(Dialer dialer, Dialer.Visitor visitor, int frameBytes) {
        this.dialer = dialer;
        this.visitor = visitor;
        this.frameBytes = frameBytes;
    }

    public static void main(String[] args) throws Exception {
        Throughput load = new Throughput(
                new Dialer(args[0], Path.of(args[1])),
                new Dialer.Visitor(args[2], args[3], "192.0.2.1"),
                Integer.parseInt(args[4]));
        int warmSeconds = Integer.parseInt(args[5]);
        int rounds = Integer.parseInt(args[6]);
        List<Proxy> proxies = Arrays.stream(args).skip(8).map(Proxy::parse).toList();

        for (Proxy proxy : proxies) {
            // In parts, as the JVM compiles anew when it first sees streams close.
            for (int part = 0; part < (proxy.name().equals("broker") ? warmSeconds : 1); part++) {
                load.cost(proxy, 1);
            }
        }
        for (int round = 1; round <= rounds; round++) {
            for (int turn = 0; turn < proxies.size(); turn++) {
                Proxy proxy = proxies.get((round + turn) % proxies.size());
                double cost = load.cost(proxy, ROUND_SECONDS);
                Files.writeString(Path.of(args[7] + "." + proxy.name()), cost + "\n", CREATE, APPEND);
                System.err.printf("streams: round %d of %d, %s: %.3f s a GB%n", round, rounds, proxy.name(), cost);
            }
        }
    }

    private double cost(Proxy proxy, int seconds) throws InterruptedException, ExecutionException {
        Duration before = proxy.cpu();
        long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(seconds);
        Callable<Long> stream = () -> take(proxy, end);
        ExecutorService threads = Executors.newFixedThreadPool(STREAMS);
        long bytes = 0;
        try {
            for (Future<Long> taken : threads.invokeAll(Collections.nCopies(STREAMS, stream))) {
                bytes += taken.get();
            }
        } finally {
            threads.shutdown();
        }
        long nanos = proxy.cpu().minus(before).toNanos();
        if (nanos == 0) {
            throw new IllegalStateException(proxy.name() + " used no CPU, so the wrong process is being measured");
        }
        return (double) nanos / bytes;
    }

    /** Checks every byte, and returns how many came. */
    private long take(Proxy proxy, long end) throws IOException {
        byte[] expected = Wire.payload(frameBytes);
        byte[] received = new byte[frameBytes];
        long frames = 0;
        try (Wire wire = dialer.open(proxy.port(), visitor, "/send/" + frameBytes, 128 * 1024)) {
            do {
                wire.receive(received);
                ByteBuffer.wrap(expected).putLong(frames++);
                if (!Arrays.equals(expected, received)) {
                    throw new IOException("frame " + frames + " through " + proxy.name() + " is not what the app sent");
                }
            } while (System.nanoTime() - end < 0);
        }
        return frames * frameBytes;
    }
}

package relay;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * Holds many WebSockets open and in use. Writes the gateway's greatest resident size, in MB, to {@code
 * RESULTS.resident}, and how many sockets failed to {@code RESULTS.dropped}. Each line of SESSIONS is a host and a cookie.
 *
 * <pre>plain|tls CERTIFICATE SESSIONS SOCKETS SECONDS RESULTS NAME:PID:PORT</pre>
 */
final class Crowd {
    private static final int MESSAGE_BYTES = 1024;
    private static final long SWEEP_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final Proxy gateway;
    private final List<Wire> wires = new ArrayList<>();
    private final BitSet dropped = new BitSet();
    private final byte[] message = Wire.payload(MESSAGE_BYTES);
    private int sweeps;

    private Crowd(Proxy gateway) {
        this.gateway = gateway;
    }

    public static void main(String[] args) throws Exception {
        Crowd crowd = new Crowd(Proxy.parse(args[6]));
        crowd.open(
                new Dialer(args[0], Path.of(args[1])), Files.readAllLines(Path.of(args[2])), Integer.parseInt(args[3]));
        crowd.hold(Integer.parseInt(args[4]));
        double megabytes = crowd.gateway.mostResidentBytes() / 1e6;
        int lost = crowd.dropped.cardinality();
        Files.writeString(Path.of(args[5] + ".resident"), megabytes + "\n");
        Files.writeString(Path.of(args[5] + ".dropped"), lost + "\n");
        System.err.printf("sockets: %d messages each, %.0f MB, %d dropped%n", crowd.sweeps, megabytes, lost);
    }

    private void open(Dialer dialer, List<String> sessions, int count) throws IOException {
        long start = System.nanoTime();
        for (int i = 0; i < count; i++) {
            int user = i % sessions.size();
            String[] session = sessions.get(user).split(" ", 2);
            Dialer.Visitor visitor =
                    new Dialer.Visitor(session[0], session[1], "198.18." + user / 256 + "." + user % 256);
            wires.add(dialer.open(gateway.port(), visitor, "/echo/" + MESSAGE_BYTES, 2 * MESSAGE_BYTES));
            if (wires.size() % 1000 == 0) {
                System.err.printf("sockets: %d open after %.0f s%n", wires.size(), (System.nanoTime() - start) / 1e9);
            }
        }
    }

    private void hold(int seconds) throws IOException, InterruptedException {
        long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(seconds);
        do {
            long next = System.nanoTime() + SWEEP_NANOS;
            sweep();
            TimeUnit.NANOSECONDS.sleep(next - System.nanoTime());
        } while (System.nanoTime() - end < 0);
        sweep();
    }

    /** All send before any reads, so the gateway meets them in a burst. */
    private void sweep() throws IOException {
        byte[] echo = new byte[MESSAGE_BYTES];
        onEach((wire, sent) -> wire.write(wire.frame(sent)));
        onEach((wire, sent) -> {
            wire.receive(echo);
            if (!Arrays.equals(sent, echo)) {
                throw new IllegalStateException("an echo is not what its socket sent");
            }
        });
        sweeps++;
    }

    private void onEach(Step step) throws IOException {
        for (int i = dropped.nextClearBit(0); i < wires.size(); i = dropped.nextClearBit(i + 1)) {
            ByteBuffer.wrap(message).putInt(i).putInt(sweeps);
            try {
                step.take(wires.get(i), message);
            } catch (IOException e) {
                if (dropped.isEmpty()) {
                    System.err.println("sockets: the first was dropped with " + e);
                }
                dropped.set(i);
            }
        }
    }

    private interface Step {
        void take(Wire wire, byte[] message) throws IOException;
    }
}

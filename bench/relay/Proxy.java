package relay;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/** A process that is being measured, and its port on loopback. */
record Proxy(String name, long pid, int port) {

    /** From {@code NAME:PID:PORT}. */
    static Proxy parse(String text) {
        String[] parts = text.split(":", -1);
        return new Proxy(parts[0], Long.parseLong(parts[1]), Integer.parseInt(parts[2]));
    }

    /** User and system time of all threads. */
    Duration cpu() {
        return ProcessHandle.of(pid)
                .flatMap(process -> process.info().totalCpuDuration())
                .orElseThrow(() -> new IllegalStateException(name + " has ended"));
    }

    long mostResidentBytes() throws IOException {
        String line = Files.readAllLines(Path.of("/proc/" + pid + "/status")).stream()
                .filter(each -> each.startsWith("VmHWM:"))
                .findFirst()
                .orElseThrow(() -> new IllegalStateException(name + " has ended"));
        return 1024 * Long.parseLong(line.replaceAll("\\D", ""));
    }
}

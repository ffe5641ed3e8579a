package dev.podbroker.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.testing.ToolRun;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What a broker's process holds, read from outside with jcmd and /proc. Sizes are in KiB.
 *
 * @param heap what a full collection leaves
 * @param buffers memory outside the heap that Java code asked for, which is Netty's and the JDK's direct buffers
 * @param histogram the heap by class, to find what grew
 */
record Vitals(long heap, long buffers, long resident, long descriptors, long threads, String histogram) {
    /** Netty notes where each buffer was made. The heap is resident from the start, so that only what is outside it can grow. */
    static final List<String> JVM_OPTIONS = List.of(
            "-Dio.netty.leakDetection.level=paranoid",
            "-Dio.netty.leakDetection.targetRecords=0",
            "-XX:NativeMemoryTracking=summary",
            // Or only every fourth full collection would remove all that is dead.
            "-XX:MarkSweepAlwaysCompactCount=1",
            "-Xms192m",
            "-Xmx192m",
            "-XX:+AlwaysPreTouch");

    static Vitals of(Broker broker) {
        String pid = String.valueOf(broker.pid());
        String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
        Path commands = Commands.temporaryFile("GC.class_histogram\nVM.native_memory summary scale=KB\n");
        String report = ToolRun.run(
                        List.of(
                                jcmd,
                                "-J-XX:TieredStopAtLevel=1",
                                "-J-XX:+UseSerialGC",
                                pid,
                                "-f",
                                commands.toString()),
                        Map.of(),
                        "")
                .orFail();
        String status = Commands.read(Path.of("/proc", pid, "status"));
        try (Stream<Path> descriptors = Files.list(Path.of("/proc", pid, "fd"))) {
            return new Vitals(
                    number(report, "Total +\\d+ +(\\d+)") / 1024,
                    number(report, "Other \\(reserved=\\d+KB, committed=(\\d+)KB"),
                    number(status, "VmRSS:\\s+(\\d+)"),
                    descriptors.count(),
                    number(status, "Threads:\\s+(\\d+)"),
                    report);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public String toString() {
        return "heap %d KiB, buffers %d KiB, resident %d KiB, %d descriptors, %d threads"
                .formatted(heap, buffers, resident, descriptors, threads);
    }

    private static long number(String text, String pattern) {
        Matcher found = Pattern.compile(pattern).matcher(text);
        assertThat(found.find()).as("%s in %s", pattern, text).isTrue();
        return Long.parseLong(found.group(1));
    }
}

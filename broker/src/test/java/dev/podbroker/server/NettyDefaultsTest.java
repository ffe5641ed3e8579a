package dev.podbroker.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.ByteBufAllocatorMetricProvider;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import reactor.netty.resources.LoopResources;

/** Netty reads its properties once, so each case has a JVM of its own. */
class NettyDefaultsTest {

    @Test
    void underASmallHeapAStreamsBuffersAreUsedAgainAndALargeNodeGetsEightLoops() throws Exception {
        assertThat(seenWith()).contains("pooled: true, loops: 8");
    }

    @Test
    void whatTheJvmWasGivenStays() throws Exception {
        assertThat(seenWith("-Dio.netty.allocator.lowMemory=true", "-Dreactor.netty.ioWorkerCount=3"))
                .contains("pooled: false, loops: 3");
    }

    private static String seenWith(String... options) throws Exception {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        List<String> command = new ArrayList<>(List.of(java, "-Xmx512m", "-XX:TieredStopAtLevel=1"));
        command.addAll(List.of(options));
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), Probe.class.getName()));
        Process probe = new ProcessBuilder(command).redirectErrorStream(true).start();
        return new String(probe.getInputStream().readAllBytes(), UTF_8);
    }

    static final class Probe {
        private Probe() {}

        public static void main(String[] arguments) {
            NettyDefaults.applyTo(System.getProperties(), 64);
            ByteBufAllocator.DEFAULT.directBuffer(64 * 1024).release();
            long kept = ((ByteBufAllocatorMetricProvider) ByteBufAllocator.DEFAULT)
                    .metric()
                    .usedDirectMemory();
            System.out.println("pooled: " + (kept > 0) + ", loops: " + LoopResources.DEFAULT_IO_WORKER_COUNT);
        }
    }
}

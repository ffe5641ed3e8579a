package dev.podbroker.server;

import java.util.Properties;

/** What Netty takes only from system properties. A value that the JVM was given stays. */
final class NettyDefaults {
    /** A pod with no CPU limit sees every core of its node, and each loop keeps buffers of its own. */
    private static final int MOST_LOOPS = 8;

    private NettyDefaults() {}

    static void applyTo(Properties system, int cores) {
        // Reactor's default is at least four. More loops than cores wake more often, with less to do each time.
        system.putIfAbsent("reactor.netty.ioWorkerCount", String.valueOf(Math.min(cores, MOST_LOOPS)));
        // With a heap of 512 MiB or less, as under the chart's limit, Netty would allocate and zero each large buffer
        // anew.
        system.putIfAbsent("io.netty.allocator.lowMemory", "false");
        // Each buffer that is watched for leaks costs a stack trace. A relay turns over enough of them for this rate.
        system.putIfAbsent("io.netty.leakDetection.samplingInterval", "4096");
    }
}

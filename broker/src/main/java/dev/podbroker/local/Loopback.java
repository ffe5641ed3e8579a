package dev.podbroker.local;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.function.IntPredicate;

/** Finds the addresses at which instances listen. */
final class Loopback {
    /** The JVM's own choice of loopback address may be IPv6, which not every app can bind. */
    static final String HOST = "127.0.0.1";

    private static final int ATTEMPTS = 100;

    private Loopback() {}

    /** A program that is still starting has not bound its port yet, so the system may offer one that is promised. */
    static InetSocketAddress freeAddress(IntPredicate promised) throws IOException {
        InetAddress host = InetAddress.getAllByName(HOST)[0];
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            try (ServerSocket socket = new ServerSocket(0, 1, host)) {
                if (!promised.test(socket.getLocalPort())) {
                    return new InetSocketAddress(host, socket.getLocalPort());
                }
            }
        }
        throw new IOException("no port is free");
    }
}

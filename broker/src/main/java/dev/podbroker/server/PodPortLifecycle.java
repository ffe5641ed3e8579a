package dev.podbroker.server;

import static java.util.Objects.requireNonNull;

import dev.podbroker.facade.Facade;
import dev.podbroker.podapi.PodCalls;
import dev.podbroker.podapi.PodPort;
import io.netty.util.NetUtil;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;
import org.springframework.context.SmartLifecycle;

/** Opens the pods' port after the web server has taken its own, and before any instance can be started. */
final class PodPortLifecycle implements SmartLifecycle {
    private final InetSocketAddress address;
    private final PodCalls calls;
    private final Facade facade;
    private volatile @Nullable PodPort port;

    PodPortLifecycle(InetSocketAddress address, PodCalls calls, Facade facade) {
        this.address = address;
        this.calls = calls;
        this.facade = facade;
    }

    /** How a process of this machine reaches the port, once it is open. */
    String localUrl() {
        return "http://"
                + NetUtil.toSocketAddressString(
                        NetUtil.toAddressString(address.getAddress()),
                        requireNonNull(port).port());
    }

    @Override
    public int getPhase() {
        return DEFAULT_PHASE - 1;
    }

    @Override
    public void start() {
        port = new PodPort(address, calls, facade);
    }

    @Override
    public void stop() {
        PodPort open = port;
        port = null;
        if (open != null) {
            open.close();
        }
    }

    @Override
    public boolean isRunning() {
        return port != null;
    }
}

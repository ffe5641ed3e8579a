package dev.podbroker.work;

import io.netty.channel.Channel;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Keeps one peer from filling a port. A connection beyond either count is closed at once, and any other after its time. */
public final class ConnectionLimit {
    private final int most;
    private final int mostPerAddress;
    private final Duration longest;
    private final Map<InetAddress, Integer> open = new HashMap<>();
    private int total;

    public ConnectionLimit(int most, int mostPerAddress, Duration longest) {
        this.most = most;
        this.mostPerAddress = mostPerAddress;
        this.longest = longest;
    }

    public void apply(Channel channel) {
        Runnable hangUp = () -> {
            var unused = channel.close();
        };
        if (!(channel.remoteAddress() instanceof InetSocketAddress peer) || !admit(peer.getAddress())) {
            hangUp.run();
            return;
        }
        var timer = channel.eventLoop().schedule(hangUp, longest.toMillis(), TimeUnit.MILLISECONDS);
        var unused = channel.closeFuture().addListener(closed -> {
            timer.cancel(false);
            release(peer.getAddress());
        });
    }

    private synchronized boolean admit(InetAddress peer) {
        if (total >= most || open.getOrDefault(peer, 0) >= mostPerAddress) {
            return false;
        }
        total++;
        open.merge(peer, 1, Integer::sum);
        return true;
    }

    private synchronized void release(InetAddress peer) {
        total--;
        open.computeIfPresent(peer, (same, count) -> count == 1 ? null : count - 1);
    }
}

package dev.podbroker.gateway;

import io.netty.handler.codec.http.HttpHeaders;
import io.netty.util.NetUtil;
import java.net.InetAddress;

/** The other end of a client connection. What does not change is worked out once. */
final class Peer {
    private final InetAddress address;
    private final String text;
    private final TrustedProxies proxies;
    private final boolean trusted;

    Peer(InetAddress address, TrustedProxies proxies) {
        this.address = address;
        this.text = NetUtil.toAddressString(address);
        this.proxies = proxies;
        this.trusted = proxies.include(address);
    }

    InetAddress address() {
        return address;
    }

    InetAddress clientOf(HttpHeaders request) {
        return trusted ? proxies.clientBehind(address, request) : address;
    }

    /** A client of this peer's, as X-Forwarded-For has it. */
    String textOf(InetAddress client) {
        return trusted ? NetUtil.toAddressString(client) : text;
    }
}

package dev.podbroker.gateway;

import io.netty.handler.codec.http.HttpRequest;
import java.net.InetAddress;

/** Decides what becomes of a request. It runs on event loops. */
interface Doorman {

    /**
     * Must not block: whatever takes time is a {@link Decision.Later}.
     *
     * @param peer the other end of the connection
     * @param client who sent the request according to the trusted proxies; the peer, if it is not one of them
     */
    Decision decide(HttpRequest request, InetAddress peer, InetAddress client);
}

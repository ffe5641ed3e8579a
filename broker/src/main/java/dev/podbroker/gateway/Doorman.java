package dev.podbroker.gateway;

import io.netty.handler.codec.http.HttpRequest;
import java.net.InetAddress;

/** Decides what becomes of a request. It runs on event loops. */
interface Doorman {
    Decision decide(HttpRequest request, InetAddress peer);
}

package dev.podbroker.selkies.images;

import io.netty.handler.codec.http.HttpHeaders;
import java.net.InetAddress;
import java.net.URI;
import org.jspecify.annotations.Nullable;

/** The network, as a listing uses it. Both methods block, and throw {@link RegistryException}. */
interface Transport {
    record Reply(int status, HttpHeaders headers, String body) {}

    InetAddress resolve(String host);

    /** Connects to the given address and no other, and follows no redirect. */
    Reply get(URI url, InetAddress address, @Nullable String authorization);
}

package dev.podbroker.identity;

import io.netty.handler.codec.http.HttpHeaders;
import java.net.InetAddress;
import java.util.Optional;

/** A way of telling who sent a request. It runs on event loops, so it must not block. */
public interface SignIn {
    /** By what the request itself carries, on any of our hosts. */
    Optional<Caller> identify(HttpHeaders request, InetAddress peer);

    /** By the launcher's own cookie, for a way that sets one. */
    default Optional<Caller> recognise(HttpHeaders request) {
        return Optional.empty();
    }

    /** What to tell someone who is not signed in. */
    String advice();
}

package dev.podbroker.gateway;

import dev.podbroker.settings.Addresses;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.net.InetAddress;
import java.util.function.BooleanSupplier;

/** Answers {@code /healthz} and {@code /readyz}, and turns everything else away until the caches are filled. */
final class Probes implements Doorman {
    private static final Decision OK = new Decision.Answer(HttpResponseStatus.OK, "ok");
    private static final Decision STARTING = new Decision.Answer(
            HttpResponseStatus.SERVICE_UNAVAILABLE, "Pod Broker is starting, and has not yet read its resources.");

    private final Addresses addresses;
    private final BooleanSupplier ready;
    private final Doorman next;

    Probes(Addresses addresses, BooleanSupplier ready, Doorman next) {
        this.addresses = addresses;
        this.ready = ready;
        this.next = next;
    }

    @Override
    public Decision decide(HttpRequest request, InetAddress peer, InetAddress client) {
        if (isProbe(request, addresses)) {
            return isPath(request.uri(), "/healthz") || ready.getAsBoolean() ? OK : STARTING;
        }
        return ready.getAsBoolean() ? next.decide(request, peer, client) : STARTING;
    }

    /** On a session's host these paths are the app's own. */
    static boolean isProbe(HttpRequest request, Addresses addresses) {
        if (!isPath(request.uri(), "/healthz") && !isPath(request.uri(), "/readyz")) {
            return false;
        }
        Authority authority = Authority.of(request.headers(), addresses);
        return authority == null || addresses.sessionIdOf(authority.name()) == null;
    }

    private static boolean isPath(String uri, String path) {
        return uri.startsWith(path) && (uri.length() == path.length() || uri.charAt(path.length()) == '?');
    }
}

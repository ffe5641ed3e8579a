package dev.podbroker.gateway;

import dev.podbroker.certs.Certificates;
import dev.podbroker.settings.Addresses;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.net.InetAddress;

/** Where the broker ends TLS itself, sends what comes in plain HTTP on to HTTPS, before anyone is identified. */
final class HttpsOnly implements Doorman {
    private final Addresses addresses;
    private final Certificates certificates;
    private final TrustedProxies proxies;
    private final Doorman next;

    HttpsOnly(Addresses addresses, Certificates certificates, TrustedProxies proxies, Doorman next) {
        this.addresses = addresses;
        this.certificates = certificates;
        this.proxies = proxies;
        this.next = next;
    }

    @Override
    public Decision decide(HttpRequest request, InetAddress peer, InetAddress client) {
        if (Probes.isProbe(request, addresses) || proxies.endedTls(peer, request.headers())) {
            return next.decide(request, peer, client);
        }
        Authority authority = Authority.of(request.headers(), addresses);
        if (authority != null && authority.scheme().equals("http") && peer.isLoopbackAddress()) {
            return next.decide(request, peer, client); // A port-forward.
        }
        if (authority == null || !request.uri().startsWith("/") || !isOurs(authority.name())) {
            return new Decision.Answer(
                    HttpResponseStatus.MISDIRECTED_REQUEST,
                    "This broker is served over HTTPS, at " + addresses.launcherOrigin() + "/");
        }
        return new Decision.Pass(new Visit.Redirect(308, addresses.originOf(authority.name()) + request.uri(), null));
    }

    private boolean isOurs(String name) {
        return certificates.covers(name) || addresses.isLauncher(name) || addresses.sessionIdOf(name) != null;
    }
}

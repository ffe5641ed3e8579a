package dev.podbroker.identity;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.HttpHeaders;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Clock;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

class HeaderSignInTest {
    private static final String SECRET = "a secret of the proxy";
    private static final String EMAIL = "X-Forwarded-Email";
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
    private static final InetAddress ELSEWHERE = new InetSocketAddress("192.0.2.1", 0).getAddress();

    private final HttpHeaders request = new DefaultHttpHeaders().add(EMAIL, "Ada@example.com");

    @Test
    void loopbackIsBelieved() {
        request.add("X-Forwarded-Groups", "science, ml,,").add("X-Forwarded-Groups", "staff");

        assertThat(identify(null, request, LOOPBACK))
                .contains(new Caller(User.of("ada@example.com"), Set.of("science", "ml", "staff")));
    }

    @Test
    void anyOtherPeerNeedsTheSecret() {
        request.add("X-Forwarded-For", "127.0.0.1");
        assertThat(identify(SECRET, request, ELSEWHERE)).isEmpty();
        assertThat(identify(SECRET, request.set("X-Broker-Proxy-Secret", SECRET + "!"), ELSEWHERE))
                .isEmpty();
        assertThat(identify(SECRET, request.set("X-Broker-Proxy-Secret", SECRET), ELSEWHERE))
                .isPresent();
    }

    @Test
    void withNoSecretSetNoOtherPeerIsBelieved() {
        assertThat(identify(null, request, ELSEWHERE)).isEmpty();
        assertThat(identify(null, request.set("X-Broker-Proxy-Secret", ""), ELSEWHERE))
                .isEmpty();
    }

    @Test
    void severalAddressesAreNobody() {
        assertThat(identify(SECRET, request.add(EMAIL, "bob@example.com"), LOOPBACK))
                .isEmpty();
        assertThat(identify(SECRET, request.set(EMAIL, "ada@example.com, bob@example.com"), LOOPBACK))
                .isEmpty();
    }

    @Test
    void namesAreUtf8AndNoOtherBytesStandForThem() {
        request.set(EMAIL, "ren\303\251@example.com").set("X-Forwarded-Groups", "caf\303\251, th\351");
        assertThat(identify(SECRET, request, LOOPBACK))
                .contains(new Caller(User.of("rené@example.com"), Set.of("café")));

        assertThat(identify(SECRET, request.set(EMAIL, "ren\351@example.com"), LOOPBACK))
                .isEmpty();
    }

    private static Optional<Caller> identify(String secret, HttpHeaders request, InetAddress peer) {
        return new HeaderSignIn(secret, Clock.systemUTC())
                .identify(request, peer)
                .join()
                .map(proof -> new Caller(proof.user(), proof.groups()));
    }
}

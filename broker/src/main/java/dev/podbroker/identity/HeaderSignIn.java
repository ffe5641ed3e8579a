package dev.podbroker.identity;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.handler.codec.http.HttpHeaders;
import io.netty.util.AsciiString;
import java.net.InetAddress;
import java.time.Clock;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Believes a proxy in front. An address range would not do as proof, since an ingress shares one with users' pods. */
public final class HeaderSignIn implements SignIn {
    public static final AsciiString EMAIL = AsciiString.cached("X-Forwarded-Email");
    private static final AsciiString GROUPS = AsciiString.cached("X-Forwarded-Groups");
    private static final AsciiString SECRET = AsciiString.cached("X-Broker-Proxy-Secret");

    private final @Nullable String secret;
    private final Clock clock;

    public HeaderSignIn(@Nullable String secret, Clock clock) {
        this.secret = secret;
        this.clock = clock;
    }

    @Override
    public CompletableFuture<Optional<Proof>> identify(HttpHeaders request, InetAddress peer) {
        return CompletableFuture.completedFuture(read(request, peer));
    }

    private Optional<Proof> read(HttpHeaders request, InetAddress peer) {
        List<String> addresses = request.getAll(EMAIL);
        // Several addresses mean that the proxy added its own to one that the client sent.
        if (addresses.size() != 1 || addresses.get(0).indexOf(',') >= 0 || !fromProxy(request, peer)) {
            return Optional.empty();
        }
        return decode(addresses.get(0))
                .flatMap(User::parse)
                .map(user -> Proof.byProxy(user, null, groupsIn(request), clock.instant()));
    }

    @Override
    public String advice() {
        return "Open this page through the proxy that signs you in. It must send one X-Forwarded-Email header in UTF-8, and"
                + " X-Broker-Proxy-Secret unless it connects from loopback.";
    }

    private boolean fromProxy(HttpHeaders request, InetAddress peer) {
        return peer.isLoopbackAddress() || (secret != null && Secrets.match(secret, request.get(SECRET)));
    }

    private static Set<String> groupsIn(HttpHeaders request) {
        if (!request.contains(GROUPS)) {
            return Set.of();
        }
        return request.getAll(GROUPS).stream()
                .flatMap(line -> Arrays.stream(line.split(",", -1)))
                .flatMap(group -> decode(group).stream())
                .map(String::trim)
                .filter(group -> !group.isEmpty())
                .collect(Collectors.toUnmodifiableSet());
    }

    /** Header bytes arrive as Latin-1 and mean UTF-8. Malformed ones are refused, so that no two names become one. */
    private static Optional<String> decode(String value) {
        String decoded = new String(value.getBytes(ISO_8859_1), UTF_8);
        return decoded.indexOf(0xFFFD) < 0 ? Optional.of(decoded) : Optional.empty();
    }
}

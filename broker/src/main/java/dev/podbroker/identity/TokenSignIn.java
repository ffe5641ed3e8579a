package dev.podbroker.identity;

import dev.podbroker.settings.Addresses;
import io.netty.handler.codec.http.HttpHeaders;
import java.net.InetAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Signs one user in by a link that the broker prints. The link's token also serves as a bearer token. */
public final class TokenSignIn implements SignIn {
    private final User user;
    private final KeySource keys;
    private final Addresses addresses;
    private final UserCookie cookie;

    public TokenSignIn(User user, KeySource keys, Passes passes, Addresses addresses) {
        this.user = user;
        this.keys = keys;
        this.addresses = addresses;
        this.cookie = new UserCookie(new BrokerCookie("user", Duration.ofDays(7), addresses), passes, "link " + user);
    }

    public String link() {
        return addresses.launcherOrigin() + PATH + "?token=" + token();
    }

    /** The user whom the right token signs in. */
    public Optional<User> exchange(String token) {
        return Secrets.match(token(), token) ? Optional.of(user) : Optional.empty();
    }

    @Override
    public CompletableFuture<Optional<Proof>> identify(HttpHeaders request, InetAddress peer) {
        return CompletableFuture.completedFuture(SignIn.bearerToken(request)
                .flatMap(this::exchange)
                .map(same -> Proof.byBearer(same, null, null, Instant.EPOCH)));
    }

    @Override
    public Optional<UserCookie> cookie() {
        return Optional.of(cookie);
    }

    @Override
    public String advice() {
        return "Open the sign-in link that Pod Broker printed when it started.";
    }

    /** Derived and not drawn, so that replicas agree and a restart keeps the link. */
    private String token() {
        return HexFormat.of().formatHex(keys.keys().signing().get(0).of("sign-in link for " + user), 0, 24);
    }
}

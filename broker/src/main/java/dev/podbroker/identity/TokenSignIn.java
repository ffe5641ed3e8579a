package dev.podbroker.identity;

import dev.podbroker.settings.Addresses;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import java.net.InetAddress;
import java.time.Duration;
import java.util.HexFormat;
import java.util.Optional;
import java.util.Set;

/** Signs one user in by a link that the broker prints. The link's token also serves as a bearer token. */
public final class TokenSignIn implements SignIn {
    public static final String PATH = "/_broker/sign-in";
    private static final String SCOPE = "launcher";
    private static final String BEARER = "Bearer ";

    private final Caller caller;
    private final KeySource keys;
    private final Passes passes;
    private final Addresses addresses;
    private final BrokerCookie cookie;

    public TokenSignIn(User user, KeySource keys, Passes passes, Addresses addresses) {
        this.caller = new Caller(user, Set.of());
        this.keys = keys;
        this.passes = passes;
        this.addresses = addresses;
        this.cookie = new BrokerCookie("user", Duration.ofDays(7), addresses);
    }

    public String link() {
        return addresses.launcherOrigin() + PATH + "?token=" + token();
    }

    /** The {@code Set-Cookie} value that the right token earns. */
    public Optional<String> exchange(String token) {
        return Secrets.match(token(), token)
                ? Optional.of(cookie.set(passes.issue(SCOPE, caller.user(), cookie.lifetime())))
                : Optional.empty();
    }

    @Override
    public Optional<Caller> identify(HttpHeaders request, InetAddress peer) {
        String authorization = request.get(HttpHeaderNames.AUTHORIZATION);
        boolean valid = authorization != null
                && authorization.regionMatches(true, 0, BEARER, 0, BEARER.length())
                && Secrets.match(token(), authorization.substring(BEARER.length()));
        return valid ? Optional.of(caller) : Optional.empty();
    }

    @Override
    public Optional<Caller> recognise(HttpHeaders request) {
        return cookie.read(request, pass -> passes.verify(SCOPE, pass).filter(caller.user()::equals))
                .map(user -> caller);
    }

    @Override
    public String advice() {
        return "Open the sign-in link that Pod Broker printed when it started.";
    }

    /** Derived and not drawn, so that replicas agree and a restart keeps the link. */
    private String token() {
        return HexFormat.of().formatHex(keys.keys().signing().get(0).of("sign-in link for " + caller.user()), 0, 24);
    }
}

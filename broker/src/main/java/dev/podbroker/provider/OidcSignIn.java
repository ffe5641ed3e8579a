package dev.podbroker.provider;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.podbroker.identity.BrokerCookie;
import dev.podbroker.identity.Passes;
import dev.podbroker.identity.Proof;
import dev.podbroker.identity.SignIn;
import dev.podbroker.identity.UserCookie;
import dev.podbroker.settings.Addresses;
import dev.podbroker.settings.OidcSettings;
import io.netty.handler.codec.http.HttpHeaders;
import java.net.InetAddress;
import java.net.URLEncoder;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Signs browsers in at an OpenID Connect provider, and takes that provider's JWTs as bearer tokens. */
public final class OidcSignIn implements SignIn {
    /** A provider that names one of these by plain HTTP is not used. */
    public static final List<String> PRIVATE_ENDPOINTS =
            List.of("authorization_endpoint", "token_endpoint", "userinfo_endpoint", "jwks_uri");

    private final Discovery discovery;
    private final VerifiedTokens bearerTokens;
    private final UserCookie cookie;
    private final CodeFlow flow;

    public OidcSignIn(OidcSettings settings, Duration lifetime, Passes passes, Addresses addresses, Clock clock) {
        Claims claims = new Claims(settings);
        Discovery endpoints = new Discovery(settings, addresses.launcherOrigin() + CALLBACK_PATH, clock);
        this.discovery = endpoints;
        this.bearerTokens = new VerifiedTokens(
                () -> endpoints.provider().bearerTokens(),
                (jwt, issuedAt) -> claims.readBearer(jwt.getClaims(), issuedAt),
                clock);
        this.cookie =
                new UserCookie(new BrokerCookie("user", lifetime, addresses), passes, "oidc " + settings.issuer());
        this.flow = new CodeFlow(endpoints, claims, passes, addresses, clock);
    }

    public CodeFlow flow() {
        return flow;
    }

    @Override
    public CompletableFuture<Optional<Proof>> identify(HttpHeaders request, InetAddress peer) {
        String token = SignIn.bearerToken(request).orElse(null);
        if (token == null) {
            return CompletableFuture.completedFuture(Optional.empty());
        }
        return token.split("\\.", -1).length == 3
                ? bearerTokens.verify(token)
                : CompletableFuture.failedFuture(VerifiedTokens.invalid("It is neither a JWT nor a personal token"));
    }

    @Override
    public Optional<UserCookie> cookie() {
        return Optional.of(cookie);
    }

    @Override
    public boolean redirects() {
        return true;
    }

    @Override
    public Optional<String> signOutUrl() {
        var client = discovery.provider().client();
        if (client.getProviderDetails().getConfigurationMetadata().get("end_session_endpoint") instanceof String end) {
            return Optional.of(end + (end.contains("?") ? "&" : "?") + "client_id="
                    + URLEncoder.encode(client.getClientId(), UTF_8));
        }
        return Optional.empty();
    }

    @Override
    public String advice() {
        return "Open the launcher to sign in, or send a bearer token.";
    }
}

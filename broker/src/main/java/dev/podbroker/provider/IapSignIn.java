package dev.podbroker.provider;

import dev.podbroker.identity.Proof;
import dev.podbroker.identity.SignIn;
import dev.podbroker.identity.SignInException;
import dev.podbroker.identity.Subject;
import dev.podbroker.identity.User;
import dev.podbroker.settings.IapSettings;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.util.AsciiString;
import java.net.InetAddress;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.springframework.security.oauth2.jose.jws.SignatureAlgorithm;
import org.springframework.security.oauth2.jwt.Jwt;
import org.springframework.security.oauth2.jwt.JwtDecoder;

/** Believes the header that Google's Identity-Aware Proxy signs, and never its plain ones. Every request needs it, or a cookie or token would be a way round the proxy's rules from inside the cluster. */
public final class IapSignIn implements SignIn {
    private static final AsciiString ASSERTION = AsciiString.cached("x-goog-iap-jwt-assertion");
    private static final String ISSUER = "https://cloud.google.com/iap";
    private static final Duration LONGEST_LIFE = Duration.ofMinutes(10).plus(SigningKeys.SKEW.multipliedBy(2));

    private final boolean open;
    private final VerifiedTokens assertions;

    public IapSignIn(IapSettings settings, Clock clock) {
        JwtDecoder decoder = new SigningKeys(settings.keysUrl(), Set.of(SignatureAlgorithm.ES256))
                .decoder(ISSUER, settings.audience(), clock);
        this.open = !settings.audience().isEmpty();
        this.assertions = new VerifiedTokens(() -> decoder, IapSignIn::read, clock);
    }

    @Override
    public CompletableFuture<Optional<Proof>> identify(HttpHeaders request, InetAddress peer) {
        if (!open) {
            return CompletableFuture.failedFuture(new SignInException(
                    503, "AudienceNotSet", "This broker is closed until an admin sets broker.iap.audience."));
        }
        List<String> sent = request.getAll(ASSERTION);
        return sent.size() == 1
                ? assertions.verify(sent.get(0))
                : CompletableFuture.failedFuture(new SignInException(401, "NoAssertion", advice()));
    }

    @Override
    public Optional<String> signOutUrl() {
        return Optional.of("/?gcp-iap-mode=CLEAR_LOGIN_COOKIE");
    }

    @Override
    public String advice() {
        return "Open this page through Identity-Aware Proxy, which sends one " + ASSERTION + " header.";
    }

    /** An assertion names no groups, so those in the user's record count. */
    private static Proof read(Jwt jwt, Instant issuedAt) {
        if (Duration.between(issuedAt, jwt.getExpiresAt()).compareTo(LONGEST_LIFE) > 0) {
            throw VerifiedTokens.invalid("It lives longer than Identity-Aware Proxy's do");
        }
        // Identity Platform's users keep the prefix that it gives their address, as nobody has verified that.
        User user = Optional.ofNullable(jwt.getClaimAsString("email"))
                .flatMap(User::parse)
                .orElseThrow(() -> VerifiedTokens.invalid("It has no email claim"));
        String subject =
                Optional.ofNullable(jwt.getSubject()).orElseThrow(() -> VerifiedTokens.invalid("It has no sub claim"));
        return Proof.byProxy(user, new Subject(ISSUER, subject), null, issuedAt);
    }
}

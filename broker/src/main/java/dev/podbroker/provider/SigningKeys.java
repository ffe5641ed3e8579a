package dev.podbroker.provider;

import com.nimbusds.jose.jwk.source.JWKSource;
import com.nimbusds.jose.jwk.source.JWKSourceBuilder;
import com.nimbusds.jose.proc.SecurityContext;
import com.nimbusds.jose.util.DefaultResourceRetriever;
import java.net.MalformedURLException;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.springframework.security.oauth2.core.DelegatingOAuth2TokenValidator;
import org.springframework.security.oauth2.core.OAuth2TokenValidator;
import org.springframework.security.oauth2.jose.jws.SignatureAlgorithm;
import org.springframework.security.oauth2.jwt.Jwt;
import org.springframework.security.oauth2.jwt.JwtClaimNames;
import org.springframework.security.oauth2.jwt.JwtClaimValidator;
import org.springframework.security.oauth2.jwt.JwtDecoder;
import org.springframework.security.oauth2.jwt.JwtIssuerValidator;
import org.springframework.security.oauth2.jwt.JwtTimestampValidator;
import org.springframework.security.oauth2.jwt.NimbusJwtDecoder;

/**
 * A provider's public keys. They are read again every five minutes, and for an unknown key at most twice in half a
 * minute. While the provider is down, the last ones serve for an hour.
 */
final class SigningKeys {
    static final Duration SKEW = Duration.ofSeconds(30);
    static final Duration PATIENCE = Duration.ofSeconds(5);
    private static final int LARGEST_BYTES = 1 << 20;

    private final JWKSource<SecurityContext> source;
    private final Set<SignatureAlgorithm> algorithms;

    SigningKeys(URI address, Set<SignatureAlgorithm> algorithms) {
        int millis = (int) PATIENCE.toMillis();
        try {
            this.source = JWKSourceBuilder.create(
                            address.toURL(), new DefaultResourceRetriever(millis, millis, LARGEST_BYTES))
                    .refreshAheadCache(false)
                    .outageTolerant(Duration.ofHours(1).toMillis())
                    .build();

        } catch (MalformedURLException e) {
            throw new IllegalArgumentException(e);
        }
        this.algorithms = algorithms;
    }

    /** Checks the signature, and then whatever {@code validator} does. Decoding blocks. */
    JwtDecoder decoder(OAuth2TokenValidator<Jwt> validator) {
        NimbusJwtDecoder decoder = NimbusJwtDecoder.withJwkSource(source)
                .jwsAlgorithms(allowed -> allowed.addAll(algorithms))
                .build();
        decoder.setJwtValidator(validator);
        return decoder;
    }

    /** For tokens of this issuer that are current, and meant for one of these audiences. */
    JwtDecoder decoder(String issuer, List<String> audiences, Clock clock) {
        JwtTimestampValidator times = new JwtTimestampValidator(SKEW);
        times.setClock(clock);
        times.setAllowEmptyExpiryClaim(false);
        return decoder(new DelegatingOAuth2TokenValidator<>(
                times,
                new JwtIssuerValidator(issuer),
                new JwtClaimValidator<List<String>>(
                        JwtClaimNames.AUD, named -> named != null && !Collections.disjoint(named, audiences))));
    }
}

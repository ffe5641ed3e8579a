package dev.podbroker.provider;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.nimbusds.jose.jwk.source.RateLimitReachedException;
import dev.podbroker.identity.Proof;
import dev.podbroker.identity.SignInException;
import dev.podbroker.store.Digests;
import dev.podbroker.work.Errands;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.security.oauth2.jwt.BadJwtException;
import org.springframework.security.oauth2.jwt.Jwt;
import org.springframework.security.oauth2.jwt.JwtDecoder;
import org.springframework.security.oauth2.jwt.JwtException;

/** Verifies JWTs off the event loops, and remembers the good ones, so that a client's next request costs a look-up. */
final class VerifiedTokens {
    private static final Logger log = LoggerFactory.getLogger(VerifiedTokens.class);

    /** At the limit they are all forgotten, and verified again as they come. */
    private static final int MOST_REMEMBERED = 10_000;

    /** So that a key which the provider withdraws soon stops counting. */
    private static final Duration LONGEST_REMEMBERED = Duration.ofMinutes(1);

    private record Verified(CompletableFuture<Optional<Proof>> proof, Instant until) {}

    private final Supplier<JwtDecoder> decoder;
    private final BiFunction<Jwt, Instant, Proof> reader;
    private final Clock clock;
    private final Errands verifiers = new Errands("jwt", 4);
    private final Map<String, Verified> verified = new ConcurrentHashMap<>();

    /** The reader is given the token and its time of issue. Both it and the supplier may block. */
    VerifiedTokens(Supplier<JwtDecoder> decoder, BiFunction<Jwt, Instant, Proof> reader, Clock clock) {
        this.decoder = decoder;
        this.reader = reader;
        this.clock = clock;
    }

    CompletableFuture<Optional<Proof>> verify(String token) {
        String digest = Digests.sha256(token);
        Verified known = verified.get(digest);
        if (known != null && clock.instant().isBefore(known.until())) {
            return known.proof();
        }
        return verifiers.run(() -> {
            Jwt jwt = decode(token);
            Instant now = clock.instant();
            // A token that does not say how old it is cannot confirm anything.
            Instant issuedAt = requireNonNullElse(jwt.getIssuedAt(), Instant.EPOCH);
            if (issuedAt.isAfter(now.plus(SigningKeys.SKEW))) {
                throw invalid("It was issued in the future");
            }
            Optional<Proof> proof = Optional.of(reader.apply(jwt, Collections.min(List.of(issuedAt, now))));
            if (verified.size() >= MOST_REMEMBERED) {
                verified.clear();
            }
            Instant until = Collections.min(List.of(requireNonNull(jwt.getExpiresAt()), now.plus(LONGEST_REMEMBERED)));
            verified.put(digest, new Verified(CompletableFuture.completedFuture(proof), until));
            return proof;
        });
    }

    static SignInException invalid(String why) {
        return new SignInException(401, "InvalidToken", "The token is not valid. " + why + ".");
    }

    private Jwt decode(String token) {
        try {
            return decoder.get().decode(token);
        } catch (BadJwtException e) {
            throw invalid(requireNonNullElse(e.getMessage(), "").replaceFirst("^An error occurred[^:]*: ", ""));
        } catch (JwtException e) {
            Throwable cause = NestedExceptionUtils.getMostSpecificCause(e);
            if (cause instanceof RateLimitReachedException) {
                throw invalid("Its key is not among those last read from the provider");
            }
            log.warn("The provider's keys cannot be read: {}", cause.toString());
            throw Discovery.unavailable();
        }
    }
}

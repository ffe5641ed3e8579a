package dev.podbroker.provider;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.identity.Proof;
import dev.podbroker.identity.SignInException;
import dev.podbroker.identity.Subject;
import dev.podbroker.identity.User;
import dev.podbroker.settings.OidcSettings;
import java.time.Instant;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads who a user is from a provider's claims. */
record Claims(OidcSettings settings) {
    private static final String VERIFIED = "email_verified";

    /** Whether nothing is left to ask the userinfo endpoint for. */
    boolean complete(Map<String, Object> claims) {
        return Stream.concat(
                        Stream.of(settings.userClaim(), settings.groupsClaim(), VERIFIED),
                        settings.requiredClaims().keySet().stream())
                .allMatch(name -> find(claims, name) != null);
    }

    /**
     * The user whom verified claims name. Their groups are null if the claim is absent.
     *
     * @throws SignInException if they are not enough to let anyone in
     */
    Proof read(Map<String, Object> claims, Instant issuedAt) {
        return read(claims, settings.subjectClaim(), issuedAt);
    }

    Proof readBearer(Map<String, Object> claims, Instant issuedAt) {
        return read(claims, requireNonNullElse(settings.bearerSubjectClaim(), settings.subjectClaim()), issuedAt);
    }

    /** Whether the provider has left the groups out because they are too many, as Entra ID does. */
    boolean withholdsGroups(Map<String, Object> claims) {
        return claims.get("_claim_names") instanceof Map<?, ?> elsewhere
                && elsewhere.containsKey(settings.groupsClaim());
    }

    private Proof read(Map<String, Object> claims, String subjectClaim, Instant issuedAt) {
        User user = User.parse(text(claims, settings.userClaim())).orElseThrow(() -> missing(settings.userClaim()));
        Object verified = claims.get(VERIFIED);
        if (verified == null ? !settings.assumeVerified() : !verified.toString().equals("true")) {
            throw new SignInException(
                    403,
                    "UnverifiedAddress",
                    "The provider does not say that " + user
                            + " is verified. Verify the address there, and sign in again.");
        }
        settings.requiredClaims().forEach((name, value) -> {
            if (!strings(find(claims, name)).contains(value)) {
                throw new SignInException(
                        403, "ClaimRequired", "Your account's " + name + " claim is not the one required here.", user);
            }
        });
        Object groups = find(claims, settings.groupsClaim());
        Subject subject = new Subject(String.valueOf(settings.issuer()), text(claims, subjectClaim));
        return Proof.byBearer(user, subject, groups == null ? null : strings(groups), issuedAt);
    }

    private static String text(Map<String, Object> claims, String name) {
        if (find(claims, name) instanceof String text && !text.isBlank()) {
            return text;
        }
        throw missing(name);
    }

    /** One string is one value. It is never split, or a group named "x,admins" would make its members admins. */
    private static Set<String> strings(@Nullable Object claim) {
        Stream<?> values = claim instanceof Collection<?> many ? many.stream() : Stream.ofNullable(claim);
        return values.filter(value -> value instanceof String || value instanceof Number || value instanceof Boolean)
                .map(Object::toString)
                .filter(value -> !value.isBlank())
                .collect(Collectors.toUnmodifiableSet());
    }

    /** The whole name is tried first, since claims are often named by URLs. */
    private static @Nullable Object find(Map<?, ?> claims, String name) {
        int dot = name.indexOf('.');
        if (claims.containsKey(name) || dot < 0) {
            return claims.get(name);
        }
        return claims.get(name.substring(0, dot)) instanceof Map<?, ?> inner
                ? find(inner, name.substring(dot + 1))
                : null;
    }

    private static SignInException missing(String name) {
        return new SignInException(
                403,
                "ClaimMissing",
                "The provider sent no usable " + name + " claim. An admin should check its scopes.");
    }
}

package dev.podbroker.identity;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.crds.UserSpec;
import dev.podbroker.store.Stored;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A user's BrokerUser, read. A user who has none has an empty one.
 *
 * @param user with the id that the record pins
 * @param confirmedAt null for groups that never go stale
 * @param epoch the last sign-out, in milliseconds
 * @param revokedAt when an admin last ended all that the provider had issued
 * @param fault why the record cannot be relied on
 */
public record Account(
        User user,
        Set<String> groups,
        @Nullable Instant confirmedAt,
        @Nullable Subject subject,
        long epoch,
        Instant revokedAt,
        boolean suspended,
        @Nullable String movingTo,
        List<Token> tokens,
        @Nullable String fault) {

    /** A personal token, as it is stored. */
    public record Token(String name, String hash, Instant createdAt, Instant expiresAt) {}

    static Account empty(User user) {
        return new Account(
                user.pinned(null, Set.of()), Set.of(), null, null, 0, Instant.EPOCH, false, null, List.of(), null);
    }

    static Account read(User user, Stored<UserSpec, Void> stored) {
        UserSpec spec = stored.spec();
        if (spec == null || !Optional.ofNullable(spec.user).flatMap(User::parse).equals(Optional.of(user))) {
            String fault = requireNonNullElse(stored.fault(), "spec.user is not their address");
            return new Account(user, Set.of(), null, null, 0, Instant.EPOCH, false, null, List.of(), fault);
        }
        List<String> faults = new ArrayList<>();
        Set<User> formerly = Stream.ofNullable(spec.formerly)
                .flatMap(List::stream)
                .flatMap(address -> User.parse(address).stream())
                .collect(Collectors.toUnmodifiableSet());
        List<Token> tokens = Stream.ofNullable(spec.tokens)
                .flatMap(List::stream)
                .map(token -> new Token(
                        requireNonNullElse(token.name, ""),
                        requireNonNullElse(token.hash, ""),
                        time("spec.tokens[].createdAt", token.createdAt, faults),
                        time("spec.tokens[].expiresAt", token.expiresAt, faults)))
                .toList();
        Instant confirmedAt =
                spec.groupsConfirmedAt == null ? null : time("spec.groupsConfirmedAt", spec.groupsConfirmedAt, faults);
        long epoch = time("spec.signedOutAt", spec.signedOutAt, faults).toEpochMilli();
        return new Account(
                user.pinned(spec.id, formerly),
                Set.copyOf(requireNonNullElse(spec.groups, List.of())),
                confirmedAt,
                spec.subject == null ? null : new Subject(requireNonNullElse(spec.issuer, ""), spec.subject),
                epoch,
                time("spec.revokedAt", spec.revokedAt, faults),
                Boolean.TRUE.equals(spec.suspended),
                spec.movingTo,
                tokens,
                faults.isEmpty() ? null : faults.get(0));
    }

    /** Whether a provider's word of that time has been revoked. Their times are in whole seconds. */
    public boolean revokes(Instant issuedAt) {
        return issuedAt.getEpochSecond() < revokedAt.getEpochSecond();
    }

    /** Whether the provider has spoken since then. */
    boolean confirmedAfter(Instant time) {
        return confirmedAt != null && confirmedAt.isAfter(time);
    }

    /** Whether the groups were last confirmed before then. Never so for groups that no provider has named. */
    boolean confirmedBefore(Instant time) {
        return confirmedAt != null && confirmedAt.isBefore(time);
    }

    Optional<Token> token(@Nullable String hash) {
        return tokens.stream()
                .filter(token -> Secrets.match(token.hash(), hash))
                .findFirst();
    }

    private static Instant time(String field, @Nullable String text, List<String> faults) {
        try {
            return text == null
                    ? Instant.EPOCH
                    : Instant.ofEpochMilli(Instant.parse(text).toEpochMilli());
        } catch (DateTimeParseException | ArithmeticException e) {
            faults.add(field + " is not a time such as 2030-01-31T09:00:00Z");
            return Instant.EPOCH;
        }
    }
}

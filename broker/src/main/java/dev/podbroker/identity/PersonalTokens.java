package dev.podbroker.identity;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.podbroker.crds.UserSpec;
import dev.podbroker.store.Digests;
import io.netty.handler.codec.http.HttpHeaders;
import java.time.Clock;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;

/** API tokens that users make for themselves. Only a hash is stored, so a token is shown once. Writes block. */
public final class PersonalTokens {
    public static final int MOST_PER_USER = 20;
    private static final String PREFIX = "pbt_";
    private static final int LONGEST = 512;

    private final UserRecords users;
    private final Clock clock;

    /** What became of a request for a token. */
    public sealed interface Outcome {}

    /** The one place where a token's text exists. */
    public record Minted(Account.Token stored, String text) implements Outcome {
        @Override
        public String toString() {
            return stored.name();
        }
    }

    /** Why none was made. */
    public enum Refused implements Outcome {
        NAME_TAKEN,
        TOO_MANY
    }

    public PersonalTokens(UserRecords users, Clock clock) {
        this.users = users;
        this.clock = clock;
    }

    /** Those that have not expired. */
    public List<Account.Token> of(User user) {
        return live(users.account(user));
    }

    /** The text names its user and its time, so that any replica knows which record to ask and whether to wait for it. */
    public Outcome mint(Caller caller, String name, Duration lifetime) {
        User user = caller.user();
        users.save(caller); // A token has the groups on record, and may be used at once.
        Instant now = clock.instant().truncatedTo(ChronoUnit.SECONDS);
        String text = PREFIX
                + Base64.getUrlEncoder()
                        .withoutPadding()
                        .encodeToString(user.address().getBytes(UTF_8)) + "."
                + now.getEpochSecond() + "." + Keys.randomHex(32);
        Account.Token token = new Account.Token(name, Digests.sha256(text), now, now.plus(lifetime));
        List<Account.Token> after = live(users.edit(user, (account, spec) -> {
            // Against the very record that is written, so that no token slips in behind a revocation.
            Standing.require(requireNonNull(caller.proof()), account, List.of(), now);
            List<Account.Token> tokens = new ArrayList<>(live(account));
            if (tokens.size() < MOST_PER_USER && !hasName(tokens, name)) {
                tokens.add(token);
            }
            write(tokens, spec);
        }));
        if (after.contains(token)) {
            return new Minted(token, text);
        }
        return hasName(after, name) ? Refused.NAME_TAKEN : Refused.TOO_MANY;
    }

    /** Returns whether there was such a token. */
    public boolean revoke(User user, String name) {
        AtomicBoolean found = new AtomicBoolean();
        users.edit(user, (account, spec) -> {
            List<Account.Token> tokens = new ArrayList<>(live(account));
            found.set(tokens.removeIf(token -> token.name().equals(name)));
            write(tokens, spec);
        });
        return found.get();
    }

    /** What the request's token claims. {@link Standing} finds whether it is true. */
    static Optional<Proof> presented(HttpHeaders request) {
        return SignIn.bearerToken(request)
                .filter(token -> token.startsWith(PREFIX))
                .map(PersonalTokens::parse);
    }

    static SignInException invalid() {
        return new SignInException(
                401, "InvalidToken", "This token is not known. It may have expired or been revoked.");
    }

    private static Proof parse(String text) {
        String[] parts = text.substring(PREFIX.length()).split("\\.", -1);
        if (text.length() > LONGEST || parts.length != 3) {
            throw invalid();
        }
        try {
            User user = User.of(new String(Base64.getUrlDecoder().decode(parts[0]), UTF_8));
            Instant made = Instant.ofEpochSecond(Long.parseLong(parts[1]));
            return new Proof(Proof.Kind.TOKEN, user, null, null, made, null, 0, Digests.sha256(text));
        } catch (IllegalArgumentException | DateTimeException malformed) {
            throw invalid();
        }
    }

    private List<Account.Token> live(Account account) {
        return account.tokens().stream()
                .filter(token -> clock.instant().isBefore(token.expiresAt()))
                .toList();
    }

    private static boolean hasName(List<Account.Token> tokens, String name) {
        return tokens.stream().anyMatch(token -> token.name().equals(name));
    }

    private static void write(List<Account.Token> tokens, UserSpec spec) {
        spec.tokens = tokens.stream()
                .map(token -> {
                    UserSpec.Token stored = new UserSpec.Token();
                    stored.name = token.name();
                    stored.hash = token.hash();
                    stored.createdAt = token.createdAt().toString();
                    stored.expiresAt = token.expiresAt().toString();
                    return stored;
                })
                .toList();
    }
}

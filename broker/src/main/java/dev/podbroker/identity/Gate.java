package dev.podbroker.identity;

import static java.util.Objects.requireNonNull;

import dev.podbroker.store.StoreException;
import io.netty.handler.codec.http.HttpHeaders;
import java.net.InetAddress;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Finds who sent a request, by whichever credential it carries, and keeps judging them while their streams are open. */
public final class Gate {

    /** How long after another replica wrote a record this one waits for its own watch to show it. */
    private static final Duration LONGEST_LAG = Duration.ofSeconds(3);

    /** Anyone can make up a token that looks new. Beyond this many, one is judged by the record as it is. */
    private static final int MOST_WAITING = 256;

    private static final Executor SHORTLY = CompletableFuture.delayedExecutor(50, TimeUnit.MILLISECONDS, Runnable::run);

    private final SignIn signIn;
    private final UserRecords users;
    private final List<String> allowedDomains;
    private final Clock clock;
    private final RecordKeeper keeper;
    private final Semaphore waiting = new Semaphore(MOST_WAITING);

    public Gate(SignIn signIn, UserRecords users, List<String> allowedDomains, Clock clock) {
        this.signIn = signIn;
        this.users = users;
        this.keeper = new RecordKeeper(users);
        this.allowedDomains = allowedDomains;
        this.clock = clock;
    }

    public SignIn signIn() {
        return signIn;
    }

    /**
     * Does not block, and is nearly always complete when it returns. It is empty for nobody, and fails with a {@link
     * SignInException} for a credential that is refused.
     *
     * @param cookie reads the cookie of the host that was asked
     */
    public CompletableFuture<Optional<Caller>> identify(
            HttpHeaders request, InetAddress peer, Supplier<Optional<Proof>> cookie) {
        return prove(request, peer, cookie)
                .thenCompose(proof ->
                        proof.isEmpty() ? CompletableFuture.completedFuture(Optional.empty()) : admit(proof.get()));
    }

    /** The caller as they stand now, or empty if what let them in no longer would. */
    public Optional<Caller> again(Caller caller) {
        try {
            Proof proof = requireNonNull(caller.proof());
            return Optional.of(judge(proof, users.account(proof.user())));
        } catch (SignInException refused) {
            return Optional.empty();
        }
    }

    /**
     * Records that a provider has just signed a user in. Blocks.
     *
     * @throws SignInException if the user may not come in
     */
    public Account signedIn(Proof proof) {
        Standing.requireAllowed(proof.user(), allowedDomains);
        try {
            users.confirm(proof);
        } catch (StoreException e) {
            // Running sessions stay within reach while the store is down, for those of whom nothing has changed.
            Account known = users.account(proof.user());
            if (known.subject() == null
                    || (proof.groups() != null && !known.groups().equals(proof.groups()))) {
                throw e;
            }
        }
        Account account = users.account(proof.user());
        Standing.require(proof, account, allowedDomains, clock.instant());
        return account;
    }

    private CompletableFuture<Optional<Proof>> prove(
            HttpHeaders request, InetAddress peer, Supplier<Optional<Proof>> cookie) {
        if (signIn.cookie().isEmpty()) {
            return signIn.identify(request, peer)
                    .thenApply(proxy ->
                            PersonalTokens.presented(request).or(() -> proxy).or(cookie));
        }
        // An app's page may send a bearer token of the app's own beside our cookie.
        return CompletableFuture.completedFuture(request)
                .thenApply(headers -> PersonalTokens.presented(headers).or(cookie))
                .thenCompose(own ->
                        own.isPresent() ? CompletableFuture.completedFuture(own) : signIn.identify(request, peer));
    }

    private CompletableFuture<Optional<Caller>> admit(Proof proof) {
        Account account = users.account(proof.user());
        if (awaitsRecord(proof, account) && waiting.tryAcquire()) {
            return CompletableFuture.runAsync(waiting::release, SHORTLY).thenCompose(waited -> admit(proof));
        }
        Proof current = proof.kind() == Proof.Kind.PROXY ? proof.inEpoch(account.epoch()) : proof;
        Caller caller;
        try {
            caller = judge(current, account);
        } catch (SignInException refused) {
            if (refused.reason().equals(SignInException.SIGNED_OUT)) {
                return CompletableFuture.completedFuture(Optional.empty());
            }
            throw refused;
        }
        if (proof.subject() != null && account.subject() == null) {
            // Of two accounts that come with one address, only the one that is recorded may get in.
            return keeper.save(proof)
                    .thenCompose(saved -> saved
                            ? admit(proof)
                            : CompletableFuture.failedFuture(new SignInException(
                                    503,
                                    "StoreUnavailable",
                                    "Your first visit cannot be recorded just now. Try again.")));
        }
        keeper.notice(account, proof); // So that a lost group ends what it allowed.
        return CompletableFuture.completedFuture(Optional.of(caller));
    }

    private Caller judge(Proof proof, Account account) {
        Instant now = clock.instant();
        Standing.require(proof, account, allowedDomains, now);
        return users.caller(account, proof, now);
    }

    /** Whether the credential was made a moment ago, from a record that this replica has yet to see. */
    private boolean awaitsRecord(Proof proof, Account account) {
        boolean unseen = switch (proof.kind()) {
            case COOKIE -> account.confirmedAt() == null || account.confirmedBefore(proof.issuedAt());
            case TOKEN -> account.token(proof.tokenHash()).isEmpty();
            case PROXY, BEARER -> false;
        };
        return unseen
                && Duration.between(proof.issuedAt(), clock.instant()).abs().compareTo(LONGEST_LAG) < 0;
    }
}

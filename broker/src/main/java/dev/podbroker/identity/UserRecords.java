package dev.podbroker.identity;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.podbroker.crds.UserSpec;
import dev.podbroker.settings.SignInSettings;
import dev.podbroker.store.Json;
import dev.podbroker.store.Shelf;
import dev.podbroker.store.StaleWriteException;
import dev.podbroker.store.Store;
import dev.podbroker.store.Stored;
import dev.podbroker.store.Subscription;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Users' BrokerUser records. Reads come from memory, and writes block. */
public final class UserRecords {
    private final Shelf<UserSpec, Void> shelf;
    private final Duration groupsMaxAge;
    private final Duration confirmEvery;
    private final Map<String, Read> accounts = new ConcurrentHashMap<>();
    private final Map<User, CompletableFuture<Optional<RuntimeException>>> confirming = new ConcurrentHashMap<>();

    private record Read(Stored<UserSpec, Void> stored, Account account) {}

    public UserRecords(Store store) {
        this(store, SignInSettings.USUAL_GROUPS_MAX_AGE);
    }

    public UserRecords(Store store, Duration groupsMaxAge) {
        this.shelf = store.users();
        this.groupsMaxAge = groupsMaxAge;
        this.confirmEvery = groupsMaxAge.dividedBy(4);
        shelf.watch(accounts::remove);
    }

    /** Every request asks, so each version of a record is read once. */
    @SuppressWarnings("ReferenceEquality") // The store hands out the same instance until it changes.
    public Account account(User user) {
        Stored<UserSpec, Void> stored = shelf.get(user.recordName()).orElse(null);
        if (stored == null) {
            return Account.empty(user);
        }
        Read known = accounts.get(stored.name());
        if (known == null || known.stored() != stored) {
            known = new Read(stored, Account.read(user, stored));
            accounts.put(stored.name(), known);
        }
        return known.account();
    }

    /** Everyone who has a record. */
    public List<User> all() {
        return shelf.list().stream().flatMap(stored -> ownerOf(stored).stream()).toList();
    }

    /** The user with the id that their record pins, if it does. */
    public User resolve(User user) {
        return account(user).user();
    }

    /** A user as their record has them, for decisions that no request of theirs is behind. */
    public Caller onRecord(User user, Instant now) {
        Account account = account(user);
        return caller(account, account.groups(), account.confirmedAt(), null, now);
    }

    /** A user by the newer word on their groups: the proof's or the record's. */
    Caller caller(Account account, Proof proof, Instant now) {
        Set<String> named = proof.groups();
        return named == null || account.confirmedAfter(proof.issuedAt())
                ? caller(account, account.groups(), account.confirmedAt(), proof, now)
                : caller(account, named, proof.issuedAt(), proof, now);
    }

    /** Whether the record is worth a write. Groups that have not changed are confirmed four times in their life. */
    boolean lags(Account account, Proof proof) {
        return lags(account, proof, confirmEvery);
    }

    /** Makes sure that the controller would decide as the gateway has. Writes only if it would not. */
    public void save(Caller caller) {
        Proof proof = caller.proof();
        if (proof != null && lags(account(caller.user()), proof, groupsMaxAge.dividedBy(2))) {
            confirm(proof);
        }
    }

    /** Stores what a provider has said, and binds an unbound record. One bound to another account is left as it is. */
    void confirm(Proof proof) {
        // A first request is often a launch too. The second to come waits, and then mostly finds nothing to write.
        CompletableFuture<Optional<RuntimeException>> own = new CompletableFuture<>();
        CompletableFuture<Optional<RuntimeException>> earlier = confirming.putIfAbsent(proof.user(), own);
        try {
            Optional<RuntimeException> failure = earlier == null ? Optional.empty() : earlier.join();
            if (failure.isPresent()) {
                throw failure.get(); // Or an outage would take twice as long to be told.
            }
            store(proof);
        } catch (RuntimeException e) {
            own.complete(Optional.of(e));
            throw e;
        } finally {
            confirming.remove(proof.user(), own);
            own.complete(Optional.empty());
        }
    }

    private void store(Proof proof) {
        editCached(proof.user(), (account, spec) -> {
            Subject subject = proof.subject();
            if (subject != null
                    && (account.revokes(proof.issuedAt())
                            || (account.subject() != null && !subject.equals(account.subject())))) {
                return;
            }
            if (subject != null && account.subject() == null && account.movingTo() == null) {
                spec.issuer = subject.issuer();
                spec.subject = subject.id();
                if (isSuspended(subject)) {
                    spec.suspended = true; // Or changing one's address at the provider would end a suspension.
                }
                signOut(account, spec, proof.issuedAt()); // Cookies from before were not this account's.
            }
            Set<String> groups = proof.groups();
            if (groups != null && !account.confirmedAfter(proof.issuedAt())) {
                spec.groups = groups.stream().sorted().toList();
                spec.groupsConfirmedAt = proof.issuedAt().toString();
            }
        });
    }

    /** Always moves the time on, so that no replica's clock can keep a cookie alive. */
    public static void signOut(Account account, UserSpec spec, Instant now) {
        spec.signedOutAt = Instant.ofEpochMilli(Math.max(now.toEpochMilli(), account.epoch() + 1))
                .toString();
    }

    /** Ends every credential that the user holds: our cookies and tokens, and the provider's. */
    public static void revoke(Account account, UserSpec spec, Instant now) {
        signOut(account, spec, now);
        spec.revokedAt = now.truncatedTo(ChronoUnit.SECONDS).toString();
        spec.tokens = null;
    }

    /** Edits the live record, which is created if need be. The edit may run more than once. */
    public Account edit(User user, BiConsumer<Account, UserSpec> edit) {
        refresh(user); // An edit that seems to change nothing must not rest on the cache.
        return editCached(user, edit);
    }

    /** The record as it is stored, which must not be changed. */
    public UserSpec stored(User user) {
        return shelf.get(user.recordName()).map(Stored::spec).orElseGet(UserSpec::new);
    }

    /** Reads the user's record past the cache. Blocks. */
    public void refresh(User user) {
        shelf.fetch(user.recordName());
    }

    public Subscription watch(Consumer<User> changed) {
        Map<String, User> owners = new ConcurrentHashMap<>();
        shelf.list().forEach(stored -> ownerOf(stored).ifPresent(user -> owners.put(stored.name(), user)));
        return shelf.watch(name -> {
            Optional<User> owner = shelf.get(name).flatMap(UserRecords::ownerOf);
            owner.ifPresent(user -> owners.put(name, user));
            owner.or(() -> Optional.ofNullable(owners.remove(name))).ifPresent(changed);
        });
    }

    private boolean isSuspended(Subject subject) {
        return shelf.list().stream()
                .map(Stored::spec)
                .anyMatch(spec -> spec != null
                        && Boolean.TRUE.equals(spec.suspended)
                        && subject.id().equals(spec.subject)
                        && subject.issuer().equals(spec.issuer));
    }

    private Account editCached(User user, BiConsumer<Account, UserSpec> edit) {
        return StaleWriteException.retry(() -> editOnce(user, edit), () -> refresh(user));
    }

    private Account editOnce(User user, BiConsumer<Account, UserSpec> edit) {
        Stored<UserSpec, Void> seen = shelf.get(user.recordName()).orElse(null);
        Account account = seen == null ? Account.empty(user) : Account.read(user, seen);
        Standing.requireReadable(account);
        UserSpec spec = seen == null ? new UserSpec() : Json.convert(requireNonNull(seen.spec()), UserSpec.class);
        spec.user = requireNonNullElse(spec.user, user.address());
        edit.accept(account, spec);
        if (seen == null) {
            return Account.read(user, shelf.create(user.recordName(), spec));
        }
        return Json.same(spec, seen.spec())
                ? account
                : Account.read(user, shelf.updateSpec(seen, stored -> Json.copy(spec, stored)));
    }

    private static boolean lags(Account account, Proof proof, Duration atMost) {
        Set<String> groups = proof.groups();
        if (groups == null || account.confirmedAfter(proof.issuedAt())) {
            return false;
        }
        boolean ageing = account.confirmedAt() == null
                || account.confirmedBefore(proof.issuedAt().minus(atMost));
        return !groups.equals(account.groups()) || (ageing && !groups.isEmpty());
    }

    private Caller caller(
            Account account, Set<String> groups, @Nullable Instant asOf, @Nullable Proof proof, Instant now) {
        boolean stale = asOf != null && !now.isBefore(asOf.plus(groupsMaxAge));
        return new Caller(
                account.user(),
                stale ? Set.of() : groups,
                stale ? groups : Set.of(),
                account.suspended() || account.movingTo() != null,
                proof);
    }

    private static Optional<User> ownerOf(Stored<UserSpec, Void> stored) {
        return Optional.ofNullable(stored.spec()).map(spec -> spec.user).flatMap(User::parse);
    }
}

package dev.podbroker.session;

import static dev.podbroker.catalog.RefusedException.conflict;

import dev.podbroker.catalog.RefusedException;
import dev.podbroker.crds.SessionSpec;
import dev.podbroker.crds.SessionStatus;
import dev.podbroker.crds.UserSpec;
import dev.podbroker.identity.Account;
import dev.podbroker.identity.Keys;
import dev.podbroker.identity.User;
import dev.podbroker.identity.UserRecords;
import dev.podbroker.store.Json;
import dev.podbroker.store.Shelf;
import dev.podbroker.store.StaleWriteException;
import dev.podbroker.store.Store;
import dev.podbroker.store.Subscription;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * Gives an address's homes to another address, or to nobody. No volume is touched: the homes are named by the user's id,
 * and it is the id that moves. Each step is safe to repeat, and the old address stays locked until the last is done, so
 * a move that was cut short is finished by asking for it again. Every method blocks.
 */
public final class Moves {
    private static final String NOBODY = "nobody";
    private static final Duration LONGEST_STOP = Duration.ofSeconds(25);

    private final Shelf<SessionSpec, SessionStatus> shelf;
    private final SessionIndex index;
    private final Instances instances;
    private final UserRecords users;
    private final Shares shares;
    private final Clock clock;

    public Moves(Store store, SessionIndex index, Instances instances, UserRecords users, Shares shares, Clock clock) {
        this.shares = shares;
        this.shelf = store.sessions();
        this.index = index;
        this.instances = instances;
        this.users = users;
        this.clock = clock;
    }

    /**
     * Moves a renamed user's sessions and homes to their new address.
     *
     * @throws RefusedException if that would hide the homes that the new address has, or undo a move
     */
    public void rename(User from, User to) {
        users.refresh(from);
        users.refresh(to);
        Account old = users.account(from);
        Account heir = users.account(to);
        boolean resumed = to.address().equals(old.movingTo());
        if (!resumed && heir.user().succeeds(from)) {
            throw conflict("AlreadyMoved", "The files of " + from + " are with " + to + " already.");
        }
        if (heir.movingTo() != null) {
            throw unfinished(heir);
        }
        if (heir.subject() != null && !heir.subject().equals(old.subject())) {
            throw conflict(
                    "AddressInUse",
                    to + " belongs to another account, which would get the files. Reset that address first.");
        }
        // Sessions that an earlier attempt made have the old id.
        if (index.of(to).stream()
                .anyMatch(
                        session -> !session.key().user().id().equals(old.user().id()))) {
            throw conflict(
                    "AddressInUse",
                    to + " has sessions of its own, which the move would hide. Reset that address first.");
        }
        Account locked = lock(old.user(), to.address());
        users.edit(to, (account, spec) -> {
            UserSpec was = users.stored(from);
            spec.id = locked.user().id();
            spec.formerly = Stream.concat(
                            Stream.ofNullable(was.formerly).flatMap(List::stream), Stream.of(from.address()))
                    .distinct()
                    .toList();
            if (spec.subject == null) {
                spec.issuer = was.issuer;
                spec.subject = was.subject;
            }
            if (spec.groups == null) {
                spec.groups = was.groups;
                spec.groupsConfirmedAt = was.groupsConfirmedAt;
            }
            // Behind a proxy that names no subject, these may be an earlier holder's.
            spec.tokens = null;
            UserRecords.signOut(account, spec, clock.instant());
            if (locked.suspended()) {
                spec.suspended = true;
            }
        });
        index.claimedBy(from).forEach(session -> copy(session, to));
        release(from);
    }

    /** Lets a new holder of the address begin with nothing. The earlier homes are kept, out of anyone's reach. */
    public void reset(User user) {
        lock(users.resolve(user), NOBODY);
        release(user);
    }

    /** Signs the user out, which stops their sessions, and waits until nothing of theirs runs. */
    private Account lock(User user, String heir) {
        Account locked = users.edit(user, (account, spec) -> {
            if (account.movingTo() != null && !account.movingTo().equals(heir)) {
                throw unfinished(account);
            }
            if (!account.user().id().equals(user.id())) {
                throw conflict("AlreadyMoved", "The files of " + user + " have been moved meanwhile.");
            }
            spec.movingTo = heir;
            UserRecords.revoke(account, spec, clock.instant());
        });
        CountDownLatch stopped = new CountDownLatch(1);
        Runnable check = () -> {
            if (index.of(user).stream()
                    .allMatch(session -> instances.find(session.id()).isEmpty())) {
                stopped.countDown();
            }
        };
        try (Subscription ignored = instances.watch(id -> check.run())) {
            check.run();
            if (stopped.await(LONGEST_STOP.toSeconds(), TimeUnit.SECONDS)) {
                return locked;
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        throw conflict("StillStopping", "The sessions of " + user + " are still stopping. Ask again to finish.");
    }

    /** Only what the user chose carries over: a session arrives stopped, and shared with nobody. */
    private void copy(Session session, User to) {
        SessionSpec spec = new SessionSpec();
        spec.appName = session.key().app();
        spec.user = to.address();
        spec.sessionName = session.key().name();
        spec.state = SessionSpec.State.STOPPED;
        session.choices().writeTo(spec);
        String name = session.id() + "-to-" + to.id();
        if (shelf.fetch(name).isEmpty()) {
            shelf.create(name, spec);
        }
    }

    private void release(User user) {
        Shares.Guest guest = Shares.Guest.of(user);
        index.all().stream()
                .filter(session -> shares.of(session).stream()
                        .anyMatch(share -> share.guest().equals(guest)))
                .forEach(session -> shares.revoke(session.key(), guest));
        for (Session session : index.claimedBy(user)) {
            String name = session.stored().name();
            StaleWriteException.retry(
                    () -> {
                        shelf.get(name).ifPresent(shelf::delete);
                        return name;
                    },
                    () -> shelf.fetch(name));
        }
        users.edit(user, (account, spec) -> {
            UserSpec blank = new UserSpec();
            blank.user = spec.user;
            blank.signedOutAt = spec.signedOutAt;
            blank.revokedAt = spec.revokedAt;
            blank.id = Keys.randomHex(5);
            Json.copy(blank, spec);
        });
    }

    private static RefusedException unfinished(Account account) {
        return conflict(
                "MoveUnfinished",
                "The move of " + account.user() + " to " + account.movingTo() + " must be finished first.");
    }
}

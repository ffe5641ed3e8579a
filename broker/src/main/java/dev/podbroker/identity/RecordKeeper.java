package dev.podbroker.identity;

import static java.util.Objects.requireNonNull;

import dev.podbroker.work.Errands;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Saves what requests say of their users, off the event loops: one write at a time for each user, and the newest last. */
final class RecordKeeper {
    private static final Logger log = LoggerFactory.getLogger(RecordKeeper.class);

    private final UserRecords users;
    private final Errands writers = new Errands("user-records", 4);
    private final Map<User, Save> underWay = new ConcurrentHashMap<>();

    private record Save(Proof newest, CompletableFuture<Boolean> done) {}

    RecordKeeper(UserRecords users) {
        this.users = users;
    }

    /** Saves the proof's groups if the record lags, or may be about to. */
    void notice(Account account, Proof proof) {
        if (users.lags(account, proof) || (proof.groups() != null && underWay.containsKey(proof.user()))) {
            var unused = save(proof);
        }
    }

    /** Completes with whether the write that is under way for this user has worked. */
    CompletableFuture<Boolean> save(Proof proof) {
        Save own = new Save(proof, new CompletableFuture<>());
        Save save = underWay.merge(
                proof.user(),
                own,
                (first, next) ->
                        first.newest().issuedAt().isAfter(proof.issuedAt()) ? first : new Save(proof, first.done()));
        if (save.equals(own)) {
            var unused = writers.run(() -> {
                        users.confirm(proof);
                        return true;
                    })
                    .whenComplete((saved, failure) -> finish(proof.user(), failure));
        }
        return save.done();
    }

    private void finish(User user, @Nullable Throwable failure) {
        Save save = requireNonNull(underWay.remove(user));
        Account account = users.account(user);
        Subject subject = save.newest().subject();
        if (failure != null) {
            log.debug(
                    "The record of {} was not saved, and the next request tries again: {}", user, failure.getMessage());
        } else if (subject == null || subject.equals(account.subject())) {
            notice(account, save.newest());
        }
        save.done().complete(failure == null);
    }
}

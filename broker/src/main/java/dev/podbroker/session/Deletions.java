package dev.podbroker.session;

import static dev.podbroker.catalog.RefusedException.conflict;
import static java.util.Objects.requireNonNullElse;

import dev.podbroker.catalog.Refusal;
import dev.podbroker.catalog.Refusal.Kind;
import dev.podbroker.catalog.RefusedException;
import dev.podbroker.crds.Phase;
import dev.podbroker.crds.SessionSpec;
import dev.podbroker.crds.SessionStatus;
import dev.podbroker.store.Shelf;
import dev.podbroker.store.StaleWriteException;
import dev.podbroker.store.Store;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Deletes sessions, and records the wish to delete a home. A session's record is how its owner finds the home, and what
 * counts against their limit, so it goes only after the home has. Every method blocks.
 */
public final class Deletions {
    private final Shelf<SessionSpec, SessionStatus> shelf;
    private final SessionIndex index;

    public Deletions(Store store, SessionIndex index) {
        this.shelf = store.sessions();
        this.index = index;
    }

    /**
     * Asks for this very home to be deleted, and leaves the session stopped.
     *
     * @throws RefusedException if the session runs, or its home is another
     */
    public Session deleteHome(SessionKey key, String uid) {
        return onCurrent(key, session -> {
            HomeView home =
                    HomeView.of(session).orElseThrow(() -> notFound("HomeNotFound", "This session has no home."));
            if (!home.uid().equals(uid)) {
                throw wrongHome();
            }
            return update(session, spec -> {
                spec.state = SessionSpec.State.STOPPED;
                spec.deleteHome = uid;
            });
        });
    }

    /**
     * The first step in deleting a session: stops it for good, and asks for its home to be deleted.
     *
     * @param homeUid the home that the user agreed to lose; null for none
     * @throws RefusedException if the session runs, or has another home than that
     */
    public Session prepare(SessionKey key, @Nullable String homeUid) {
        return onCurrent(key, session -> {
            String home = HomeView.of(session).map(HomeView::uid).orElse(null);
            if (home != null && !home.equals(homeUid)) {
                throw homeUid == null ? hasHome() : wrongHome();
            }
            return update(session, spec -> {
                spec.state = SessionSpec.State.STOPPED;
                spec.deleteHome = home;
            });
        });
    }

    /** Whether the controller has yet to say what became of a prepared session's instance and home. */
    public boolean isPending(SessionKey key) {
        return index.find(key)
                .filter(session -> !session.wanted())
                .filter(session -> !session.observed()
                        || session.phase() != Phase.STOPPED
                        || HomeView.of(session).filter(HomeView::deleting).isPresent())
                .isPresent();
    }

    /**
     * The last step: removes the record.
     *
     * @throws RefusedException if the session has an instance or a home, or may have
     */
    public void finish(SessionKey key) {
        var unused = onCurrent(key, session -> {
            if (session.wanted() || isPending(key)) {
                throw conflict("StillDeleting", "The session or its files have not gone yet. Try again shortly.");
            }
            Optional<HomeView> home = HomeView.of(session);
            if (home.isPresent()) {
                throw HomeView.CANNOT_DELETE.equals(home.get().reason())
                        ? conflict(
                                HomeView.CANNOT_DELETE,
                                requireNonNullElse(home.get().message(), ""))
                        : hasHome();
            }
            shelf.delete(session.stored());
            return session;
        });
    }

    /** Reads past the cache each time, since another replica may have taken a launch or a stop a moment ago. */
    private Session onCurrent(SessionKey key, UnaryOperator<Session> change) {
        Runnable refresh = () -> index.find(key)
                .ifPresent(session -> shelf.fetch(session.stored().name()));
        refresh.run();
        return StaleWriteException.retry(() -> change.apply(atRest(key)), refresh);
    }

    private Session atRest(SessionKey key) {
        Session session = index.find(key).orElseThrow(() -> notFound("SessionNotFound", "You have no such session."));
        if (session.active()) {
            throw conflict("SessionRunning", "Stop the session first.");
        }
        return session;
    }

    private Session update(Session session, Consumer<SessionSpec> edit) {
        return index.read(shelf.updateSpec(session.stored(), edit)).orElseThrow();
    }

    private static RefusedException wrongHome() {
        return conflict("WrongHome", "That is not the uid of this session's home, so nothing was deleted.");
    }

    private static RefusedException hasHome() {
        return conflict(
                "HasHome",
                "This session has a home, which is deleted with it. To agree, add home=<the home's uid>. To keep the files, leave the session stopped.");
    }

    private static RefusedException notFound(String reason, String message) {
        return new RefusedException(new Refusal(Kind.NOT_FOUND, reason, message));
    }
}

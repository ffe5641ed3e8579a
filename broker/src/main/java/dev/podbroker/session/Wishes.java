package dev.podbroker.session;

import static dev.podbroker.catalog.RefusedException.conflict;

import dev.podbroker.catalog.App;
import dev.podbroker.catalog.AppRules;
import dev.podbroker.catalog.Catalog;
import dev.podbroker.catalog.Cause;
import dev.podbroker.catalog.Choices;
import dev.podbroker.catalog.ImageRules;
import dev.podbroker.catalog.Refusal;
import dev.podbroker.catalog.Refusal.Kind;
import dev.podbroker.catalog.RefusedException;
import dev.podbroker.crds.SessionSpec;
import dev.podbroker.crds.SessionStatus;
import dev.podbroker.identity.Caller;
import dev.podbroker.identity.UserRecords;
import dev.podbroker.settings.Routing;
import dev.podbroker.store.Json;
import dev.podbroker.store.Shelf;
import dev.podbroker.store.StaleWriteException;
import dev.podbroker.store.Store;
import dev.podbroker.store.StoreException;
import dev.podbroker.store.Stored;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Records what users ask for. The controller does the rest. Every method blocks. */
public final class Wishes {
    /** Each named session has a home of its own, so their number bounds what one user can make the cluster store. */
    private static final int MOST_NAMED_SESSIONS = 10;

    private final Shelf<SessionSpec, SessionStatus> shelf;
    private final Catalog catalog;
    private final SessionIndex index;
    private final UserRecords users;
    private final UserLimit limit;
    private final Allowance allowance;
    private final Routing routing;

    public Wishes(
            Store store,
            Catalog catalog,
            SessionIndex index,
            UserRecords users,
            UserLimit limit,
            Allowance allowance,
            Routing routing) {
        this.shelf = store.sessions();
        this.catalog = catalog;
        this.index = index;
        this.users = users;
        this.limit = limit;
        this.allowance = allowance;
        this.routing = routing;
    }

    /**
     * Starts, wakes or retries the session. For one that runs already, it only saves the choices for its next start.
     *
     * @throws RefusedException if the launch is not allowed
     */
    public Session launch(Caller caller, SessionKey key, Choices asked) {
        if (index.find(key).filter(Session::wanted).isPresent()) {
            try {
                index.refresh(key); // Another replica may have taken a stop a moment ago.
            } catch (StoreException e) {
                // What runs can still be opened, and a write would report the failure.
            }
        }
        return StaleWriteException.retry(() -> launchOnce(caller, key, asked, false), () -> index.refresh(key));
    }

    /**
     * Replaces what runs with a new run, which keeps the home. A session that does not run is launched.
     *
     * @throws RefusedException if a launch would not be allowed, in which case what runs is left alone
     */
    public Session restart(Caller caller, SessionKey key, Choices asked) {
        return StaleWriteException.retry(() -> launchOnce(caller, key, asked, true), () -> index.refresh(key));
    }

    /** Empty if there is no such session. */
    public Optional<Session> stop(SessionKey key) {
        if (index.find(key).filter(Session::wanted).isEmpty()) {
            index.refresh(key); // Another replica may have taken the launch a moment ago.
        }
        return StaleWriteException.retry(
                () -> index.find(key).map(session -> update(session, spec -> spec.state = SessionSpec.State.STOPPED)),
                () -> index.refresh(key));
    }

    /** Stops the session, unless a later run than this one has been asked for. */
    public Optional<Session> stopRun(SessionKey key, long run) {
        return StaleWriteException.retry(
                () -> index.find(key)
                        .filter(session -> session.run() <= run)
                        .map(session -> update(session, spec -> spec.state = SessionSpec.State.STOPPED)),
                () -> index.refresh(key));
    }

    /**
     * Saves choices for the session's next start, and starts nothing.
     *
     * @throws RefusedException if a launch with them would not be allowed
     */
    public Session choose(Caller caller, SessionKey key, Choices asked) {
        return StaleWriteException.retry(() -> chooseOnce(caller, key, asked), () -> index.refresh(key));
    }

    /** An app that was applied a moment ago may not be in the cache yet. */
    private App appOf(SessionKey key) {
        return catalog.find(key.app())
                .or(() -> AppRules.isName(key.app()) ? catalog.fetch(key.app()) : Optional.empty())
                .orElseThrow(() -> new RefusedException(Refusal.noSuchApp(key.app())));
    }

    private Session chooseOnce(Caller caller, SessionKey key, Choices asked) {
        App app = appOf(key);
        Session session = index.find(key).orElse(null);
        Choices choices = admit(app, caller, key, session, asked);
        return session == null ? create(key, choices, SessionSpec.State.STOPPED) : update(session, choices::writeTo);
    }

    private Choices admit(App app, Caller caller, SessionKey key, @Nullable Session session, Choices asked) {
        Choices choices =
                asked.over(session == null ? Choices.NONE : session.choices().stillAllowed(app, caller));
        refuseIf(Admission.ofLaunch(app, key, caller, choices, routing));
        if (session == null || goneImage(app, session, asked).isEmpty()) {
            return choices;
        }
        // A tag that has gone stays until its user picks another.
        Choices saved = session.choices();
        return new Choices(choices.nodeTier(), saved.imageRepo(), saved.imageTag(), choices.params());
    }

    private Session launchOnce(Caller caller, SessionKey key, Choices asked, boolean anew) {
        App app = appOf(key);
        users.save(caller); // Even if the launch is refused, so that a lost group ends what it allowed.
        refuseIf(Admission.ofApp(app, caller));
        Session session = index.find(key).orElse(null);
        Choices choices = admit(app, caller, key, session, asked);
        boolean newRun = anew || session == null || !session.wanted() || (session.ended() && !session.launchPending());
        if (newRun) {
            refuseIf(app.reportedFault().map(cause -> new Refusal(Kind.CONFLICT, cause, null)));
            refuseIf(goneImage(app, session, asked).map(cause -> new Refusal(Kind.CONFLICT, cause, "imageTag")));
            refuseIf(allowance.objection(app, caller, choices).map(cause -> new Refusal(Kind.FORBIDDEN, cause, null)));
            // Another replica may have taken a stop a moment ago.
            limit.inTheWayOf(key, Session::active).forEach(other -> index.refresh(other.key()));
            refuseIf(limit.objection(key, Session::active).map(cause -> new Refusal(Kind.CONFLICT, cause, null)));
        }
        if (session == null) {
            return create(key, choices, SessionSpec.State.RUNNING);
        }
        if (session.spec().deleteHome != null
                && HomeView.of(session).filter(HomeView::deleting).isPresent()) {
            throw conflict("HomeBeingDeleted", "The session's files are still being deleted. Try again shortly.");
        }
        return update(session, spec -> {
            choices.writeTo(spec);
            spec.state = SessionSpec.State.RUNNING;
            spec.deleteHome = null; // Or a deletion that failed would one day take the new work too.
            if (newRun) {
                spec.run = Math.max(session.run(), session.admittedRun()) + 1;
                spec.keepUntil = null;
            }
        });
    }

    /** Empty too for a launch that names an image of its own. */
    private static Optional<Cause> goneImage(App app, @Nullable Session session, Choices asked) {
        return session == null || asked.imageRepo() != null || asked.imageTag() != null
                ? Optional.empty()
                : ImageRules.whyGone(app, session.choices());
    }

    private Session create(SessionKey key, Choices choices, SessionSpec.State state) {
        Optional<String> fault = shelf.get(key.id()).map(Stored::fault);
        if (fault.isPresent()) {
            throw conflict("InvalidSession", "The stored session " + key.id() + " cannot be read: " + fault.get());
        }
        boolean taken =
                shelf.get(key.id()).filter(stored -> !isSessionOf(key, stored)).isPresent()
                        || index.byId(key.id())
                                .filter(other -> !other.key().equals(key))
                                .isPresent();
        if (taken) {
            throw conflict("SessionIdTaken", "The id " + key.id() + " belongs to another object. Ask an admin.");
        }
        long named = index.of(key.user()).stream()
                .filter(session ->
                        session.key().app().equals(key.app()) && session.key().name() != null)
                .count();
        if (key.name() != null && named >= MOST_NAMED_SESSIONS) {
            throw conflict("TooManySessions", "You may have " + MOST_NAMED_SESSIONS + " named sessions of one app.");
        }
        SessionSpec spec = new SessionSpec();
        spec.appName = key.app();
        spec.user = key.user().address();
        spec.sessionName = key.name();
        spec.state = state;
        spec.run = state == SessionSpec.State.RUNNING ? 1L : 0L;
        choices.writeTo(spec);
        return index.read(shelf.create(key.id(), spec)).orElseThrow();
    }

    private Session update(Session session, Consumer<SessionSpec> edit) {
        SessionSpec edited = Json.convert(session.spec(), SessionSpec.class);
        edit.accept(edited);
        return Json.same(edited, session.spec())
                ? session
                : index.read(shelf.updateSpec(session.stored(), edit)).orElseThrow();
    }

    private static boolean isSessionOf(SessionKey key, Stored<SessionSpec, SessionStatus> stored) {
        return Session.of(stored).filter(session -> session.key().equals(key)).isPresent();
    }

    private static void refuseIf(Optional<Refusal> refusal) {
        if (refusal.isPresent()) {
            throw new RefusedException(refusal.get());
        }
    }
}

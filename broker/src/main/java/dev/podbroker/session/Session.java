package dev.podbroker.session;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.catalog.Choices;
import dev.podbroker.crds.Phase;
import dev.podbroker.crds.SessionSpec;
import dev.podbroker.crds.SessionStatus;
import dev.podbroker.identity.User;
import dev.podbroker.store.Stored;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A BrokerAppUserConfig that could be read, with its defaults filled in. */
public record Session(
        SessionKey key, String id, Stored<SessionSpec, SessionStatus> stored, SessionSpec spec, SessionStatus status) {

    /** Gateways write the time of the last use here. */
    public static final String ACTIVE_AT = "app.broker/active-at";

    /** Where a probe takes the place of traffic, they write here when the pod last said that it was in use. */
    public static final String IN_USE_AT = "app.broker/in-use-at";

    /** Empty if the object does not say whose session of what it is. */
    public static Optional<Session> of(Stored<SessionSpec, SessionStatus> stored) {
        return of(stored, user -> user);
    }

    /** With the id that {@code pin} gives its user. See {@link SessionIndex#read}. */
    static Optional<Session> of(Stored<SessionSpec, SessionStatus> stored, UnaryOperator<User> pin) {
        SessionSpec spec = stored.spec();
        if (spec == null || spec.appName == null || spec.user == null) {
            return Optional.empty();
        }
        String app = spec.appName;
        return User.parse(spec.user)
                .map(pin)
                .map(user -> new SessionKey(app, user, spec.sessionName))
                .map(key -> new Session(
                        key, key.id(), stored, spec, requireNonNullElse(stored.status(), new SessionStatus())));
    }

    /** The same session, after a write of its status. */
    public Session with(Stored<SessionSpec, SessionStatus> written) {
        return new Session(key, id, written, spec, requireNonNullElse(written.status(), status));
    }

    /** Whether it runs, waits to, or has just been asked to. */
    public boolean active() {
        return wanted() && (launchPending() || !ended());
    }

    public boolean wanted() {
        return spec.state == SessionSpec.State.RUNNING;
    }

    public long run() {
        return requireNonNullElse(spec.run, 0L);
    }

    /** The run that the controller last admitted, or -1. */
    public long admittedRun() {
        return requireNonNullElse(status.run, -1L);
    }

    public Phase phase() {
        return requireNonNullElse(status.phase, Phase.STOPPED);
    }

    /** Whether the status says that the session is over, or on its way there. */
    public boolean ended() {
        return phase() != Phase.QUEUED && phase() != Phase.STARTING && phase() != Phase.RUNNING;
    }

    /** Whether the status answers the spec as it is now. */
    public boolean observed() {
        return requireNonNullElse(status.observedGeneration, -1L) >= stored.generation();
    }

    /** Whether a launch has been asked for that the controller has yet to answer. */
    public boolean launchPending() {
        return wanted() && !observed() && run() > admittedRun();
    }

    public Choices choices() {
        return Choices.of(spec);
    }

    public Optional<Instant> activeAt() {
        return stored.annotation(ACTIVE_AT).flatMap(Session::parseTime);
    }

    public Optional<Instant> inUseAt() {
        return stored.annotation(IN_USE_AT).flatMap(Session::parseTime);
    }

    public Optional<Instant> keepUntil() {
        return parseTime(spec.keepUntil);
    }

    public static Optional<Instant> parseTime(@Nullable String text) {
        try {
            return Optional.ofNullable(text).map(Instant::parse);
        } catch (DateTimeParseException e) {
            return Optional.empty();
        }
    }
}

package dev.podbroker.session;

import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Catalog;
import dev.podbroker.catalog.Refusal;
import dev.podbroker.catalog.RefusedException;
import dev.podbroker.crds.SessionSpec;
import dev.podbroker.crds.SessionStatus;
import dev.podbroker.identity.Caller;
import dev.podbroker.identity.User;
import dev.podbroker.settings.Routing;
import dev.podbroker.store.Shelf;
import dev.podbroker.store.StaleWriteException;
import dev.podbroker.store.Store;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Whom an owner has let into a session. Writes block. */
public final class Shares {
    public static final Duration LONGEST = Duration.ofDays(30);
    public static final Refusal NOT_LAUNCHED =
            new Refusal(Refusal.Kind.NOT_FOUND, "SessionNotFound", "Launch the app before you share it.");
    private static final int MOST = 50;

    private final Shelf<SessionSpec, SessionStatus> shelf;
    private final Catalog catalog;
    private final SessionIndex index;
    private final Routing routing;
    private final Clock clock;

    /** A user or a group: exactly one is given. */
    public record Guest(@Nullable String user, @Nullable String group) {
        public static Guest of(User user) {
            return new Guest(user.address(), null);
        }

        boolean includes(Caller caller) {
            return user != null
                    ? user.equals(caller.user().address())
                    : group != null && caller.groups().contains(group);
        }
    }

    public record Share(Guest guest, Instant until) {}

    public Shares(Store store, Catalog catalog, SessionIndex index, Routing routing, Clock clock) {
        this.shelf = store.sessions();
        this.catalog = catalog;
        this.index = index;
        this.routing = routing;
        this.clock = clock;
    }

    /** Why sessions of this app cannot be shared. Shares that exist count for nothing meanwhile. */
    public Optional<Refusal> whyOff(String appName) {
        if (routing == Routing.PATH) {
            return Optional.of(new Refusal(
                    Refusal.Kind.FORBIDDEN,
                    "SharingOff",
                    "Sharing needs host routing, and this broker routes by path."));
        }
        App app = catalog.find(appName).orElse(null);
        if (app == null) {
            return Optional.of(Refusal.noSuchApp(appName));
        }
        return app.stored().fault() != null || Boolean.TRUE.equals(app.spec().disableSharing)
                ? Optional.of(new Refusal(Refusal.Kind.FORBIDDEN, "SharingOff", appName + " does not allow sharing."))
                : Optional.empty();
    }

    /** Those that have not expired. One that cannot be read lets nobody in. */
    public List<Share> of(Session session) {
        Instant now = clock.instant();
        return Stream.ofNullable(session.spec().shares)
                .flatMap(List::stream)
                .flatMap(stored -> read(stored).stream())
                .filter(share -> now.isBefore(share.until()))
                .toList();
    }

    public boolean admit(Session session, Caller guest) {
        return until(session, guest).isPresent();
    }

    /** Until when the session is open to this guest. */
    public Optional<Instant> until(Session session, Caller guest) {
        if (session.spec().shares == null || whyOff(session.key().app()).isPresent()) {
            return Optional.empty();
        }
        return of(session).stream()
                .filter(share -> share.guest().includes(guest))
                .map(Share::until)
                .max(Comparator.naturalOrder());
    }

    /** Lets a guest in, or changes their time. */
    public Instant grant(SessionKey key, Guest guest, Duration duration) {
        whyOff(key.app()).ifPresent(refusal -> {
            throw new RefusedException(refusal);
        });
        Instant until = clock.instant().plus(duration).truncatedTo(ChronoUnit.SECONDS);
        edit(key, shares -> {
            shares.removeIf(share -> share.guest().equals(guest));
            if (shares.size() >= MOST) {
                throw new RefusedException(new Refusal(
                        Refusal.Kind.CONFLICT,
                        "TooManyShares",
                        "A session has at most " + MOST + " shares. Use a group."));
            }
            return shares.add(new Share(guest, until));
        });
        return until;
    }

    /** Returns whether there was such a share. */
    public boolean revoke(SessionKey key, Guest guest) {
        return edit(key, shares -> shares.removeIf(share -> share.guest().equals(guest)));
    }

    /** Reads live, as a revocation that finds nothing in the cache would leave a guest in. */
    private boolean edit(SessionKey key, Predicate<List<Share>> change) {
        Runnable refresh = () -> index.refresh(key);
        refresh.run();
        return StaleWriteException.retry(
                () -> {
                    Session session = index.find(key).orElseThrow(() -> new RefusedException(NOT_LAUNCHED));
                    List<Share> shares = new ArrayList<>(of(session));
                    boolean changed = change.test(shares);
                    if (changed) {
                        shelf.updateSpec(
                                session.stored(),
                                spec -> spec.shares = shares.isEmpty()
                                        ? null
                                        : shares.stream().map(Shares::write).toList());
                    }
                    return changed;
                },
                refresh);
    }

    private static Optional<Share> read(SessionSpec.Share stored) {
        Optional<Guest> guest = stored.user != null
                ? User.parse(stored.user).map(Guest::of)
                : Optional.ofNullable(stored.group).map(group -> new Guest(null, group));
        return guest.flatMap(named -> Session.parseTime(stored.until).map(until -> new Share(named, until)));
    }

    private static SessionSpec.Share write(Share share) {
        SessionSpec.Share stored = new SessionSpec.Share();
        stored.user = share.guest().user();
        stored.group = share.guest().group();
        stored.until = share.until().toString();
        return stored;
    }
}

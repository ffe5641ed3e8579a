package dev.podbroker.session;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.catalog.AppRules;
import dev.podbroker.crds.SessionSpec;
import dev.podbroker.crds.SessionStatus;
import dev.podbroker.identity.User;
import dev.podbroker.identity.UserRecords;
import dev.podbroker.store.Shelf;
import dev.podbroker.store.Store;
import dev.podbroker.store.Stored;
import dev.podbroker.store.Subscription;
import dev.podbroker.store.Watchers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The stored sessions, by id and by user. Their objects may have any name, and several may claim one id. */
public final class SessionIndex {
    /** Creation times are in whole seconds. Within one, the object that the controller has admitted keeps its place. */
    private static final Comparator<Session> OLDEST_FIRST = Comparator.<Session, String>comparing(
                    session -> requireNonNullElse(session.stored().metadata().getCreationTimestamp(), ""))
            .thenComparing(session -> session.status().run == null)
            .thenComparing(session -> session.stored().name());

    private final Shelf<SessionSpec, SessionStatus> shelf;
    private final UserRecords users;
    private final Map<String, Session> byName = new HashMap<>();
    private final Map<String, List<Session>> byId = new ConcurrentHashMap<>();
    private final Map<User, List<Session>> byUser = new ConcurrentHashMap<>();
    private final Watchers<SessionKey> watchers = new Watchers<>();

    public SessionIndex(Store store) {
        this.shelf = store.sessions();
        this.users = new UserRecords(store);
        users.watch(this::repin);
        shelf.watch(this::update);
        shelf.list().forEach(stored -> update(stored.name()));
    }

    /** An object as a session, with the id that its user's record pins, if it does. */
    public Optional<Session> read(Stored<SessionSpec, SessionStatus> stored) {
        return Session.of(stored, users::resolve);
    }

    /** Reads the session's object past the cache. Blocks. */
    public void refresh(SessionKey key) {
        if (AppRules.isName(key.app())) {
            shelf.fetch(find(key).map(session -> session.stored().name()).orElse(key.id()));
        }
    }

    /** Every object that names the user, whether it counts or not. */
    public List<Session> claimedBy(User user) {
        return byUser.getOrDefault(user, List.of());
    }

    /** Every object that claims the id. The first one counts. */
    public List<Session> claimants(String id) {
        return byId.getOrDefault(id, List.of());
    }

    public Optional<Session> byId(String id) {
        List<Session> claimants = claimants(id);
        return claimants.isEmpty() ? Optional.empty() : Optional.of(claimants.get(0));
    }

    public Optional<Session> find(SessionKey key) {
        return byId(key.id()).filter(session -> session.key().equals(key));
    }

    public List<Session> of(User user) {
        return claimedBy(user).stream()
                .map(Session::key)
                .distinct()
                .flatMap(key -> find(key).stream())
                .toList();
    }

    public List<Session> all() {
        return byId.values().stream().map(claimants -> claimants.get(0)).toList();
    }

    public Subscription watch(Consumer<SessionKey> changed) {
        return watchers.add(changed);
    }

    private void update(String name) {
        reindex(name).forEach(watchers::announce);
    }

    private void repin(User user) {
        User pinned = users.resolve(user);
        // Under the lock, so that a session which is being read with the old id is in the list by now.
        List<Session> sessions;
        synchronized (this) {
            sessions = claimedBy(user);
        }
        sessions.stream()
                .filter(session -> !session.key().user().isPinnedAs(pinned))
                .forEach(session -> update(session.stored().name()));
    }

    /** Returns the keys that have changed. Two equal ones may differ in their ids. */
    private synchronized List<SessionKey> reindex(String name) {
        Session now = shelf.get(name).flatMap(this::read).orElse(null);
        Session before = now == null ? byName.remove(name) : byName.put(name, now);
        boolean same = before != null
                && now != null
                && before.id().equals(now.id())
                && before.key().equals(now.key());
        List<SessionKey> keys = new ArrayList<>();
        for (Session version : Arrays.asList(same ? null : before, now)) {
            if (version != null) {
                keys.add(version.key());
                Session current = now != null && now.id().equals(version.id()) ? now : null;
                byId.compute(version.id(), (id, sessions) -> replace(sessions, name, current));
                Session owned =
                        now != null && now.key().user().equals(version.key().user()) ? now : null;
                byUser.compute(version.key().user(), (user, sessions) -> replace(sessions, name, owned));
            }
        }
        return keys;
    }

    /** In one step, so that a reader never finds a session missing while it is being updated. */
    private static @Nullable List<Session> replace(
            @Nullable List<Session> sessions, String name, @Nullable Session with) {
        List<Session> replaced = Stream.concat(
                        Stream.ofNullable(sessions)
                                .flatMap(List::stream)
                                .filter(each -> !each.stored().name().equals(name)),
                        Stream.ofNullable(with))
                .sorted(OLDEST_FIRST)
                .toList();
        return replaced.isEmpty() ? null : replaced;
    }
}

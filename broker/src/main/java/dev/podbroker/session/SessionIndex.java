package dev.podbroker.session;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.crds.SessionSpec;
import dev.podbroker.crds.SessionStatus;
import dev.podbroker.identity.User;
import dev.podbroker.store.Shelf;
import dev.podbroker.store.Store;
import dev.podbroker.store.Subscription;
import dev.podbroker.store.Watchers;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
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
    private final Map<String, Session> byName = new HashMap<>();
    private final Map<String, List<Session>> byId = new ConcurrentHashMap<>();
    private final Map<User, List<Session>> byUser = new ConcurrentHashMap<>();
    private final Watchers<SessionKey> watchers = new Watchers<>();

    public SessionIndex(Store store) {
        this.shelf = store.sessions();
        shelf.watch(this::update);
        shelf.list().forEach(stored -> update(stored.name()));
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
        return byUser.getOrDefault(user, List.of()).stream()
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

    private synchronized Set<SessionKey> reindex(String name) {
        Session now = shelf.get(name).flatMap(Session::of).orElse(null);
        Session before = now == null ? byName.remove(name) : byName.put(name, now);
        Set<SessionKey> keys = new HashSet<>();
        for (Session version : Arrays.asList(before, now)) {
            if (version != null && keys.add(version.key())) {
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

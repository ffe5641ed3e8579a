package dev.podbroker.identity;

import dev.podbroker.crds.UserSpec;
import dev.podbroker.store.Shelf;
import dev.podbroker.store.StaleWriteException;
import dev.podbroker.store.Store;
import dev.podbroker.store.Stored;
import dev.podbroker.store.Subscription;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** Keeps users' groups in their BrokerUser, which is how the controller learns them. */
public final class UserRecords {
    private final Shelf<UserSpec, Void> shelf;

    public UserRecords(Store store) {
        this.shelf = store.users();
    }

    /** No record means no groups. */
    public Set<String> groupsOf(User user) {
        return shelf.get(user.recordName())
                .map(Stored::spec)
                .filter(spec -> user.address().equals(spec.user))
                .map(spec -> spec.groups)
                .map(Set::copyOf)
                .orElse(Set.of());
    }

    /** Writes only if the groups have changed. Blocks. */
    public void save(Caller caller) {
        StaleWriteException.retry(() -> saveOnce(caller), () -> refresh(caller.user()));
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

    private static Optional<User> ownerOf(Stored<UserSpec, Void> stored) {
        return Optional.ofNullable(stored.spec()).map(spec -> spec.user).flatMap(User::parse);
    }

    private boolean saveOnce(Caller caller) {
        if (groupsOf(caller.user()).equals(caller.groups())) {
            return false;
        }
        Consumer<UserSpec> edit = spec -> {
            spec.user = caller.user().address();
            spec.groups = caller.groups().stream().sorted().toList();
        };
        Optional<Stored<UserSpec, Void>> seen = shelf.get(caller.user().recordName());
        if (seen.isPresent()) {
            shelf.updateSpec(seen.get(), edit);
        } else {
            UserSpec spec = new UserSpec();
            edit.accept(spec);
            shelf.create(caller.user().recordName(), spec);
        }
        return true;
    }
}

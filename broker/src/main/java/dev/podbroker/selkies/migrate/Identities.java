package dev.podbroker.selkies.migrate;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.podbroker.crds.UserSpec;
import dev.podbroker.identity.User;
import dev.podbroker.session.Session;
import dev.podbroker.store.Stored;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Decides which of a user's ids they keep. A user has one, so what lies under another stays behind. */
final class Identities {
    private final Map<User, String> ids = new HashMap<>();
    private final List<Plan.Pin> pins = new ArrayList<>();

    Identities(Inventory inventory, List<Legacy> legacies) {
        Map<User, Stored<UserSpec, Void>> records = new HashMap<>();
        for (Stored<UserSpec, Void> record : inventory.users()) {
            Optional.ofNullable(record.spec())
                    .flatMap(spec -> Spelling.of(spec.user))
                    .filter(spelling -> spelling.user().recordName().equals(record.name()))
                    .ifPresent(spelling -> records.put(spelling.user(), record));
        }
        Set<String> holding =
                inventory.volumeClaims().stream().map(ObjectMeta::getNamespace).collect(Collectors.toSet());
        Set<User> active = inventory
                .sessions()
                .filter(Session::wanted)
                .map(session -> session.key().user())
                .collect(Collectors.toSet());
        Set<Spelling> running =
                legacies.stream().filter(Legacy::running).map(Legacy::spelling).collect(Collectors.toSet());
        // Files weigh more than a pod that runs, and the id that needs no pin wins a tie.
        Comparator<Spelling> weight = Comparator.comparing((Spelling each) -> holding.contains(each.namespace()))
                .thenComparing(running::contains)
                .thenComparing(each -> each.id().equals(each.user().id()))
                .thenComparing(Spelling::text);
        Map<User, Spelling> best = new TreeMap<>(Comparator.comparing(User::address));
        Stream.concat(
                        Legacy.owners(inventory).values().stream(),
                        legacies.stream().map(Legacy::spelling))
                .forEach(spelling -> best.merge(spelling.user(), spelling, BinaryOperator.maxBy(weight)));
        best.forEach((user, spelling) -> {
            Stored<UserSpec, Void> record = records.get(user);
            String pinned = record == null ? null : requireNonNull(record.spec()).id;
            boolean inUse = active.contains(user) || holding.contains(Spelling.namespaceOf(user.id()));
            if (pinned != null || inUse || spelling.id().equals(user.id())) {
                ids.put(user, requireNonNullElse(pinned, user.id()));
            } else {
                ids.put(user, spelling.id());
                pins.add(new Plan.Pin(spelling, record));
            }
        });
    }

    String idOf(User user) {
        return ids.getOrDefault(user, user.id());
    }

    List<Plan.Pin> pins() {
        return List.copyOf(pins);
    }
}

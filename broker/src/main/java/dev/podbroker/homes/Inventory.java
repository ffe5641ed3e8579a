package dev.podbroker.homes;

import dev.podbroker.catalog.Catalog;
import dev.podbroker.identity.User;
import dev.podbroker.session.Instances;
import dev.podbroker.session.Session;
import dev.podbroker.session.SessionIndex;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Every home, with what the controller knows of its session and app. */
public final class Inventory {
    /** A reading lists every claim, so it serves those who page and search for this long. A purge never uses an old one. */
    private static final Duration GOOD_FOR = Duration.ofSeconds(5);

    private final HomeStock stock;
    private final SessionIndex index;
    private final Catalog catalog;
    private final Instances instances;
    private final Clock clock;
    private List<HomeStock.Item> read = List.of();
    private Instant goodUntil = Instant.MIN;

    public Inventory(HomeStock stock, SessionIndex index, Catalog catalog, Instances instances, Clock clock) {
        this.stock = stock;
        this.index = index;
        this.catalog = catalog;
        this.instances = instances;
        this.clock = clock;
    }

    HomeQuery.Listing select(HomeQuery query) {
        return query.select(rowsOf(recent()));
    }

    /** By UID, as they are now. */
    Map<String, HomeStock.Item> fresh() {
        return stock.list().stream().collect(Collectors.toMap(HomeStock.Item::uid, item -> item, (one, other) -> one));
    }

    synchronized void forget() {
        goodUntil = Instant.MIN;
    }

    List<HomeRow> rowsOf(List<HomeStock.Item> items) {
        Map<String, String> owners = new HashMap<>();
        if (items.stream().anyMatch(item -> item.user() == null)) {
            index.all()
                    .forEach(session -> owners.put(
                            session.key().user().id(), session.key().user().address()));
        }
        return items.stream().map(item -> rowOf(item, owners)).toList();
    }

    private synchronized List<HomeStock.Item> recent() {
        if (!clock.instant().isBefore(goodUntil)) {
            read = stock.list();
            goodUntil = clock.instant().plus(GOOD_FOR);
        }
        return read;
    }

    private HomeRow rowOf(HomeStock.Item item, Map<String, String> ownersById) {
        SessionId id = SessionId.parse(item.sessionId()).orElseThrow();
        Optional<User> marked = Optional.ofNullable(item.user()).flatMap(User::parse);
        // Ids may collide, and a user may have been renamed since the home was made.
        Optional<Session> session = index.byId(item.sessionId())
                .filter(found -> marked.map(found.key().user()::succeeds).orElse(true));
        return new HomeRow(
                item.uid(),
                item.location(),
                item.sessionId(),
                id.app(),
                session.map(found -> found.key().name()).orElse(item.sessionName()),
                session.map(found -> found.key().user())
                        .or(() -> marked)
                        .map(User::address)
                        .orElse(ownersById.get(id.userId())),
                stateOf(item, id.app(), session.isPresent()),
                item.bytes(),
                item.createdAt(),
                session.flatMap(Inventory::lastUse).orElse(null));
    }

    private HomeRow.State stateOf(HomeStock.Item item, String app, boolean hasSession) {
        if (item.deleting()) {
            return HomeRow.State.DELETING;
        }
        if (instances.find(item.sessionId()).isPresent()
                || index.claimants(item.sessionId()).stream().anyMatch(Session::active)) {
            return HomeRow.State.IN_USE;
        }
        if (catalog.find(app).isEmpty()) {
            return HomeRow.State.APP_DELETED;
        }
        return hasSession ? HomeRow.State.IDLE : HomeRow.State.SESSION_DELETED;
    }

    /** A run can use its home with nobody visiting, so the time at which it began or ended counts too. */
    private static Optional<Instant> lastUse(Session session) {
        return Stream.of(session.activeAt(), session.inUseAt(), Session.parseTime(session.status().phaseSince))
                .flatMap(Optional::stream)
                .max(Comparator.naturalOrder());
    }
}

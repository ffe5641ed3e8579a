package dev.podbroker.logs;

import dev.podbroker.channel.Channel;
import dev.podbroker.channel.Handler;
import dev.podbroker.channel.Operation;
import dev.podbroker.identity.User;
import dev.podbroker.session.Instance;
import dev.podbroker.session.Instances;
import dev.podbroker.session.Session;
import dev.podbroker.session.SessionIndex;
import dev.podbroker.session.SessionKey;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** The controller's side of {@link Inspector}. A caller names a session and never a pod, so no other log is in its reach. */
public final class Inspections {
    record Whose(String app, String user, @Nullable String name) {
        static Whose of(SessionKey key) {
            return new Whose(key.app(), key.user().address(), key.name());
        }
    }

    record LogRequest(String reader, Whose session, LogQuery query) {}

    record Events(List<SessionEvent> items) {}

    private static final Operation<LogRequest, SessionLog> LOG =
            new Operation<>("session.log", LogRequest.class, SessionLog.class);
    private static final Operation<Whose, Events> EVENTS = new Operation<>("session.events", Whose.class, Events.class);

    private final SessionIndex index;
    private final Instances instances;
    private final LogSource source;
    private final Turns turns = new Turns();

    public Inspections(SessionIndex index, Instances instances, LogSource source) {
        this.index = index;
        this.instances = instances;
        this.source = source;
    }

    /** The gateway's side. */
    public static Inspector over(Channel channel) {
        return new Inspector() {
            @Override
            public Mono<SessionLog> log(User reader, SessionKey key, LogQuery query) {
                return channel.call(LOG, new LogRequest(reader.address(), Whose.of(key), query));
            }

            @Override
            public Mono<List<SessionEvent>> events(SessionKey key) {
                return channel.call(EVENTS, Whose.of(key)).map(Events::items);
            }
        };
    }

    public Handler<?, ?> logs() {
        return LOG.handledBy(request -> find(request.session())
                .flatMap(session -> turns.take(request.reader(), () -> logOf(session, request.query())))
                .orElse(SessionLog.NONE));
    }

    public Handler<?, ?> events() {
        return EVENTS.handledBy(
                whose -> new Events(find(whose).map(this::eventsOf).orElse(List.of())));
    }

    private Optional<SessionLog> logOf(Session session, LogQuery query) {
        return instanceOf(session)
                .flatMap(instance -> source.live(instance, query))
                .or(() -> source.saved(session)
                        .filter(saved -> saved.isLastOf(session))
                        .map(saved -> saved.answer(query)));
    }

    private List<SessionEvent> eventsOf(Session session) {
        List<SessionEvent> all = source.events(session, instanceOf(session).orElse(null));
        return all.subList(Math.max(0, all.size() - SessionEvent.MOST), all.size());
    }

    private Optional<Instance> instanceOf(Session session) {
        return instances
                .find(session.id())
                .filter(found -> found.belongsTo(session.key().user()));
    }

    private Optional<Session> find(Whose whose) {
        return User.parse(whose.user()).stream()
                .flatMap(user -> index.of(user).stream())
                .filter(session -> Whose.of(session.key()).equals(whose))
                .findFirst();
    }
}

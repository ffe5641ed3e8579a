package dev.podbroker.podapi;

import dev.podbroker.crds.Phase;
import dev.podbroker.identity.SignIn;
import dev.podbroker.identity.User;
import dev.podbroker.session.Backend;
import dev.podbroker.session.Instance;
import dev.podbroker.session.Session;
import dev.podbroker.session.SessionIndex;
import dev.podbroker.session.SessionView;
import dev.podbroker.session.SessionViews;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What a pod may ask. Every call is about the session whose instance holds the secret, so none names a session. */
public final class PodCalls {
    private final Backend backend;
    private final SessionIndex index;
    private final InstanceSecrets secrets;
    private final Map<String, Route> routes;

    /** A status, and a body that is sent as JSON. */
    record Answer(HttpResponseStatus status, Object body, Map<String, String> headers) {}

    private record Route(HttpMethod method, BiFunction<Session, Instance, Object> call) {}

    /** All that a pod learns, which is what it needs to warn its user of a stop. */
    private record OwnSession(
            String app,
            @Nullable String name,
            String user,
            Phase phase,
            @Nullable String stopsAt,
            @Nullable String stopReason,
            boolean stopsSoon) {

        static OwnSession of(SessionView view, User user) {
            return new OwnSession(
                    view.app(),
                    view.name(),
                    user.address(),
                    view.phase(),
                    view.stopsAt(),
                    view.stopReason(),
                    view.stopsSoon());
        }
    }

    /** Tells {@code inUse}, which must not block, of each instance that says that it is in use. */
    public PodCalls(Backend backend, SessionIndex index, SessionViews views, Consumer<Instance> inUse) {
        this.backend = backend;
        this.index = index;
        this.secrets = new InstanceSecrets(backend.instances(), backend.keys());
        Function<Session, Object> show =
                session -> OwnSession.of(views.of(session), session.key().user());
        this.routes = Map.of(
                "/v1/session",
                new Route(HttpMethod.GET, (session, instance) -> show.apply(session)),
                "/v1/activity",
                new Route(HttpMethod.POST, (session, instance) -> {
                    if (instance.alive()) {
                        inUse.accept(instance);
                    }
                    return show.apply(session);
                }));
    }

    /** Answers from memory. */
    Answer answer(HttpMethod method, String path, @Nullable String authorization) {
        if (!backend.ready().isDone()) {
            return problem(
                    HttpResponseStatus.SERVICE_UNAVAILABLE,
                    "Starting",
                    "The broker is starting.",
                    Map.of("Retry-After", "2"));
        }
        Instance instance =
                SignIn.bearerToken(authorization).flatMap(secrets::find).orElse(null);
        Session session = instance == null
                ? null
                : index.byId(instance.sessionId())
                        .filter(each -> instance.belongsTo(each.key().user()))
                        .orElse(null);
        if (instance == null || session == null) {
            return problem(
                    HttpResponseStatus.UNAUTHORIZED,
                    "UnknownSecret",
                    "Send the BROKER_SECRET of a pod that runs a session, as Authorization: Bearer <secret>.",
                    Map.of("WWW-Authenticate", "Bearer"));
        }
        Route route = routes.get(path);
        if (route == null) {
            return problem(HttpResponseStatus.NOT_FOUND, "NotFound", "There is nothing at this address.", Map.of());
        }
        String allowed = route.method().name();
        return route.method().equals(method)
                ? new Answer(
                        HttpResponseStatus.OK,
                        route.call().apply(session, instance),
                        Map.of("Content-Type", "application/json"))
                : problem(
                        HttpResponseStatus.METHOD_NOT_ALLOWED,
                        "MethodNotAllowed",
                        path + " takes " + allowed + ".",
                        Map.of("Allow", allowed));
    }

    private static Answer problem(HttpResponseStatus status, String reason, String detail, Map<String, String> more) {
        Map<String, String> headers = new HashMap<>(more);
        headers.put("Content-Type", "application/problem+json");
        return new Answer(
                status,
                Map.of(
                        "type",
                        "about:blank",
                        "title",
                        status.reasonPhrase(),
                        "status",
                        status.code(),
                        "reason",
                        reason,
                        "detail",
                        detail),
                headers);
    }
}

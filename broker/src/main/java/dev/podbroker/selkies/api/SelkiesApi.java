package dev.podbroker.selkies.api;

import dev.podbroker.audit.Audit;
import dev.podbroker.audit.Event;
import dev.podbroker.catalog.Catalog;
import dev.podbroker.catalog.Domains;
import dev.podbroker.catalog.Refusal;
import dev.podbroker.catalog.RefusedException;
import dev.podbroker.facade.Facade;
import dev.podbroker.identity.Caller;
import dev.podbroker.identity.Gate;
import dev.podbroker.quota.LimitException;
import dev.podbroker.quota.Quotas;
import dev.podbroker.selkies.BundleSessions;
import dev.podbroker.selkies.SelkiesSettings;
import dev.podbroker.session.Backend;
import dev.podbroker.session.SessionIndex;
import dev.podbroker.session.SessionViews;
import dev.podbroker.session.Wishes;
import dev.podbroker.settings.Addresses;
import dev.podbroker.store.StoreException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The way in to Selkies' API. It picks the routes, and words every failure as Selkies would. */
public final class SelkiesApi implements Facade {
    private static final Logger log = LoggerFactory.getLogger(SelkiesApi.class);

    private final Parts parts;
    private final BrokerRoutes broker;
    private final ReservationRoutes reservations;
    private final PodRoutes pods;

    /** What it answers from. */
    public record Parts(
            SelkiesSettings settings,
            Backend backend,
            BundleSessions bundles,
            Addresses addresses,
            Gate gate,
            Catalog catalog,
            Domains domains,
            SessionIndex index,
            SessionViews views,
            Wishes wishes,
            Quotas quotas,
            Audit audit) {}

    public SelkiesApi(Parts parts) {
        Apps apps = new Apps(parts.catalog(), parts.settings());
        Sessions sessions = new Sessions(parts);
        this.parts = parts;
        this.broker = new BrokerRoutes(parts, apps, sessions);
        this.reservations = new ReservationRoutes(parts, apps, sessions);
        this.pods = new PodRoutes(parts.catalog(), parts.bundles(), sessions);
    }

    @Override
    public CompletableFuture<Reply> answerUser(Call call, @Nullable Caller caller) {
        return answer(
                call,
                caller,
                request -> broker.answer(request, caller),
                request -> reservations.answer(request, caller));
    }

    @Override
    public CompletableFuture<Reply> answerPod(Call call) {
        if (!parts.backend().ready().isDone()) {
            return Envelopes.now(Envelopes.message(503, "the broker is starting"));
        }
        return answer(call, null, pods::onBroker, pods::onReservation);
    }

    private CompletableFuture<Reply> answer(
            Call call,
            @Nullable Caller caller,
            Function<Request, CompletableFuture<Reply>> onBroker,
            Function<Request, CompletableFuture<Reply>> onReservation) {
        return CompletableFuture.completedFuture(call)
                .thenApply(Request::of)
                .thenCompose(request -> switch (request.root()) {
                    case "broker" -> onBroker.apply(request);
                    case "reservation-broker" ->
                        request.app().equals("healthz")
                                ? Envelopes.now(Envelopes.message(200, "ok"))
                                : onReservation.apply(request);
                    default ->
                        throw new ApiException(
                                501,
                                "publishing a session as an image needs a Docker socket, which today's nodes lack");
                })
                .exceptionally(
                        failure -> explain(call, failure instanceof CompletionException ? failure.getCause() : failure))
                .thenApply(reply -> record(call, caller, reply));
    }

    private static Reply explain(Call call, @Nullable Throwable failure) {
        if (failure instanceof ApiException refused) {
            return refused.reply();
        }
        if (failure instanceof LimitException limit) {
            return Envelopes.message(429, limit.why().message())
                    .with("Retry-After", String.valueOf(limit.retryAfterSeconds()));
        }
        if (failure instanceof RefusedException refused) {
            return Envelopes.message(
                    statusOf(refused.refusal()), refused.refusal().cause().message());
        }
        if (failure instanceof StoreException
                || failure instanceof TimeoutException
                || failure instanceof RejectedExecutionException) {
            // Its message may name the API server and our service account, so it goes to the log only.
            log.warn("{} {} could not be recorded: {}", call.method(), pathOf(call), failure.toString());
            return Envelopes.message(503, "the broker cannot record changes just now; try again shortly")
                    .with("Retry-After", "2");
        }
        log.error("{} {} failed", call.method(), pathOf(call), failure);
        return Envelopes.message(500, "the broker met an error of its own; its log has the cause");
    }

    private static int statusOf(Refusal refusal) {
        return switch (refusal.kind()) {
            case NOT_FOUND -> 404;
            case INVALID -> 400;
            case FORBIDDEN -> refusal.field() == null ? 401 : 400;
            case CONFLICT -> 409;
            case UNAVAILABLE -> 503;
        };
    }

    private Reply record(Call call, @Nullable Caller caller, Reply reply) {
        if (reply.status() == 401) {
            parts.audit()
                    .refusal(Event.refusal(
                            401,
                            "NotAuthorized",
                            caller == null ? null : caller.user(),
                            call.client(),
                            call.host(),
                            pathOf(call)));
        }
        if (parts.settings().debug()) {
            log.info("{} {}: {}", call.method(), pathOf(call), reply.status());
        }
        return reply;
    }

    /** The query may hold a cookie's value, and a pod may send any byte. */
    private static String pathOf(Call call) {
        return call.uri().split("\\?", 2)[0].replaceAll("[^!-~]", "_");
    }
}

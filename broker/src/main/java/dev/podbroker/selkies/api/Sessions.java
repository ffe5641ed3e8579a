package dev.podbroker.selkies.api;

import dev.podbroker.audit.Event;
import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Cause;
import dev.podbroker.catalog.Choices;
import dev.podbroker.catalog.Param;
import dev.podbroker.catalog.RefusedException;
import dev.podbroker.crds.Phase;
import dev.podbroker.identity.Caller;
import dev.podbroker.identity.Proof;
import dev.podbroker.identity.User;
import dev.podbroker.quota.LimitException;
import dev.podbroker.quota.Sender;
import dev.podbroker.selkies.BundleSessions;
import dev.podbroker.selkies.bundle.UserValues;
import dev.podbroker.session.Instance;
import dev.podbroker.session.Session;
import dev.podbroker.session.SessionKey;
import dev.podbroker.store.Subscription;
import dev.podbroker.work.Errands;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Looks at sessions in the caches, and changes them off the event loops and with a line in the audit log. */
final class Sessions {
    private static final Duration LONGEST_WRITE = Duration.ofSeconds(30);

    /** After this a launch is answered as it stands, well within the time-outs of proxies. */
    private static final Duration LONGEST_START = Duration.ofSeconds(20);

    /** A launch beyond this many is refused, before anything is written. */
    private static final int MOST_AWAITED = 1024;

    private final SelkiesApi.Parts parts;
    private final Errands writers = new Errands("selkies-wishes", 16);
    private final Semaphore awaited = new Semaphore(MOST_AWAITED);

    Sessions(SelkiesApi.Parts parts) {
        this.parts = parts;
    }

    static SessionKey keyOf(App app, Caller caller) {
        return new SessionKey(app.name(), caller.user(), null);
    }

    /** Ids may collide, so what runs under the session's counts only if it is the same user's. */
    Sighting look(SessionKey key) {
        return new Sighting(
                key,
                parts.views().of(key),
                parts.backend()
                        .instances()
                        .find(key.id())
                        .filter(instance -> instance.belongsTo(key.user()))
                        .orElse(null),
                parts.bundles().find(key.id()).filter(run -> isOf(run, key)).orElse(null));
    }

    /** The session that a run of a bundle belongs to. */
    Optional<SessionKey> keyOf(BundleSessions.BundleSession run) {
        return parts.index().byId(run.sessionId()).map(Session::key).filter(key -> isOf(run, key));
    }

    Choices choices(App app, Caller caller) {
        return parts.index()
                .find(keyOf(app, caller))
                .map(session -> session.choices().stillAllowed(app, caller))
                .orElse(Choices.NONE);
    }

    /**
     * Launches, and completes once an instance has been started for this launch, or none is about to be.
     *
     * @param enough says whether to stop waiting before that
     */
    CompletableFuture<Sighting> launch(
            Request request, App app, Caller caller, Choices choices, Predicate<Sighting> enough) {
        requireSafe(app, choices);
        Runnable leave = parts.quotas().openStream(caller.user());
        if (!awaited.tryAcquire()) {
            leave.run();
            throw new ApiException(503, MOST_AWAITED + " launches are under way; try again shortly");
        }
        SessionKey key = keyOf(app, caller);
        return writeAs(request, caller, "launch", key, () -> wish(app, caller, choices))
                .thenCompose(session -> await(session, seen -> isSettled(seen, session.run()) || enough.test(seen)))
                .whenComplete((seen, failure) -> {
                    awaited.release();
                    leave.run();
                });
    }

    CompletableFuture<?> stop(Request request, App app, Caller caller) {
        SessionKey key = keyOf(app, caller);
        return writeAs(request, caller, "stop", key, () -> parts.wishes().stop(key));
    }

    CompletableFuture<?> choose(Request request, App app, Caller caller, Choices choices) {
        requireSafe(app, choices);
        SessionKey key = keyOf(app, caller);
        return writeAs(request, caller, "options", key, () -> parts.wishes().choose(caller, key, choices));
    }

    /** A pod ends its own run, and never the one that follows it. */
    CompletableFuture<?> stopForPod(Request request, SessionKey key) {
        Instance instance = look(key).instance();
        if (instance == null || !instance.alive()) {
            return CompletableFuture.completedFuture(key);
        }
        return write(
                writers,
                event("stop", request, key).with("via", "pod"),
                () -> parts.wishes().stopRun(key, instance.stamp().run()));
    }

    /** An app that cannot be rendered or run is the broker's failure, and no conflict that its user could resolve. */
    private Session wish(App app, Caller caller, Choices choices) {
        try {
            return parts.wishes().launch(caller, keyOf(app, caller), choices);
        } catch (RefusedException refused) {
            Cause cause = refused.refusal().cause();
            throw app.fault().or(app::reportedFault).equals(Optional.of(cause))
                    ? new ApiException(500, cause.message())
                    : refused;
        }
    }

    /** The renderer would refuse it too, but only once it had been stored. */
    private static void requireSafe(App app, Choices choices) {
        for (Param param : app.params()) {
            String value = choices.params().getOrDefault(param.name(), param.defaultValue());
            if (app.spec().bundle != null && !value.equals(param.defaultValue())) {
                UserValues.objection(value).ifPresent(why -> {
                    throw new ApiException(400, param.displayName() + " " + why + ".");
                });
            }
        }
    }

    /** Until then, the phase is that of the run before. */
    private boolean isIndexed(Session written) {
        return parts.index()
                .find(written.key())
                .filter(known -> known.run() >= written.run())
                .isPresent();
    }

    private static boolean isSettled(Sighting seen, long run) {
        Instance instance = seen.instance();
        return seen.view().phase() != Phase.STARTING
                || (instance != null && instance.alive() && instance.stamp().run() >= run);
    }

    private static boolean isOf(BundleSessions.BundleSession run, SessionKey key) {
        return run.app().equals(key.app()) && User.parse(run.user()).equals(Optional.of(key.user()));
    }

    private CompletableFuture<Sighting> await(Session written, Predicate<Sighting> done) {
        SessionKey key = written.key();
        CompletableFuture<Optional<Sighting>> outcome = new CompletableFuture<>();
        Runnable check = () -> {
            Sighting seen = isIndexed(written) ? look(key) : null;
            if (seen != null && done.test(seen)) {
                outcome.complete(Optional.of(seen));
            }
        };
        Subscription watch = parts.views().watch(key.user(), check);
        check.run();
        return outcome.completeOnTimeout(Optional.empty(), LONGEST_START.toMillis(), TimeUnit.MILLISECONDS)
                .thenApplyAsync(seen -> seen.orElseGet(() -> look(key)), writers)
                .whenComplete((seen, failure) -> watch.close());
    }

    /** Judges the caller again, since they could have held their request's body back until now. */
    private <T> CompletableFuture<T> writeAs(
            Request request, Caller caller, String deed, SessionKey key, Supplier<T> work) {
        try {
            parts.quotas().change(caller);
        } catch (LimitException e) {
            return CompletableFuture.failedFuture(e);
        }
        Proof proof = caller.proof();
        return write(
                parts.quotas().lane(writers, Sender.of(caller)),
                event(deed, request, key)
                        .with("via", proof == null ? null : proof.kind().label()),
                () -> {
                    if (parts.gate().again(caller).isEmpty()) {
                        throw new ApiException(401, "your sign-in ended meanwhile");
                    }
                    return work.get();
                });
    }

    private <T> CompletableFuture<T> write(Executor lane, Event event, Supplier<T> work) {
        return Errands.run(lane, () -> {
                    T result = work.get();
                    parts.audit().record(event);
                    return result;
                })
                .orTimeout(LONGEST_WRITE.toMillis(), TimeUnit.MILLISECONDS);
    }

    private static Event event(String deed, Request request, SessionKey key) {
        return new Event(deed)
                .by(key.user(), request.call().client())
                .with("app", key.app())
                .with("session", key.id());
    }
}

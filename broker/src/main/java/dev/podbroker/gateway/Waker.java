package dev.podbroker.gateway;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.catalog.Cause;
import dev.podbroker.crds.Phase;
import dev.podbroker.identity.Caller;
import dev.podbroker.identity.User;
import dev.podbroker.quota.Limit;
import dev.podbroker.quota.Quotas;
import dev.podbroker.session.SessionKey;
import dev.podbroker.session.SessionView;
import dev.podbroker.session.SessionViews;
import dev.podbroker.store.Subscription;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.util.AsciiString;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * Decides on an owner's request for a session that is not running. A visit gets the page that starts it, a request that
 * asks to wait starts it and is held, and anything else is told so and wakes nothing.
 */
final class Waker implements AutoCloseable {

    /** Each keeps up to 128 KiB of its body in memory. */
    private static final int MOST_HELD = 1024;
    /** Marks a request that has had its wait, so that a session that ends again at once earns it no second one. */
    private static final AsciiString HELD = AsciiString.cached("x-broker-held");

    private final SessionViews views;
    private final Targets targets;
    private final LaunchWriter launches;
    private final Retries retries;
    private final Quotas quotas;
    private final Map<User, Set<Hold>> held = new HashMap<>();
    private final ScheduledThreadPoolExecutor checks =
            new ScheduledThreadPoolExecutor(1, new DefaultThreadFactory("held-requests", true));
    private int heldInAll;
    private boolean closed;

    Waker(SessionViews views, Targets targets, LaunchWriter launches, Retries retries, Quotas quotas) {
        this.views = views;
        this.targets = targets;
        this.launches = launches;
        this.retries = retries;
        this.quotas = quotas;
        checks.setRemoveOnCancelPolicy(true);
        checks.setKeepAliveTime(1, TimeUnit.MINUTES);
        checks.allowCoreThreadTimeOut(true);
    }

    /**
     * The caller must own the session, and have access to its app.
     *
     * @param again decides on the request anew once the session runs, since its sender's rights may have changed meanwhile
     */
    Decision decide(Arrival arrival, Caller owner, SessionKey key, Supplier<Decision> again) {
        HttpRequest request = arrival.request();
        boolean ownHost = !arrival.site().isLauncher();
        Optional<Duration> wait = request.headers().contains(HELD) ? Optional.empty() : WaitWish.of(request);
        if (wait.isEmpty()) {
            boolean start =
                    Fetches.isVisit(request) && startsAtAVisit(views.of(key).phase(), request);
            return new Decision.Pass(new Visit.NotRunning(owner, key, Fetches.wantsPage(request), start, ownHost));
        }
        SessionView view = views.of(key);
        Duration pause = view.phase() == Phase.FAILED ? retries.take(key) : Duration.ZERO;
        if (!pause.isZero()) {
            return new Decision.Pass(new Visit.Refused(502, causeOf(view), false, false, pause.toSeconds() + 1));
        }
        request.headers().set(HELD, "1");
        Hold hold = new Hold(key, new Decision.Pass(new Visit.NotRunning(owner, key, false, false, ownHost)), again);
        if (!admit(hold)) {
            return refusal(
                    503,
                    new Cause(
                            "TooManyHeldRequests",
                            "A gateway holds " + quotas.limits().heldRequests() + " requests of one user, and "
                                    + MOST_HELD + " in all. Try again shortly."));
        }
        boolean underWay = view.phase() == Phase.STARTING || view.phase() == Phase.QUEUED;
        hold.begin(
                underWay ? CompletableFuture.completedFuture(Optional.empty()) : launches.start(arrival, owner, key),
                wait.get());
        return new Decision.Later(hold.outcome, owner);
    }

    /** Tells every held request to try again. */
    @Override
    public void close() {
        List<Hold> all;
        synchronized (this) {
            closed = true;
            all = held.values().stream().flatMap(Set::stream).toList();
        }
        all.forEach(Hold::giveUp);
    }

    /** Another site's link may wake what its owner left running, but may not start what they did not. */
    private static boolean startsAtAVisit(Phase phase, HttpRequest request) {
        return phase == Phase.SLEEPING
                || ((phase == Phase.STOPPED || phase == Phase.STOPPING) && !Fetches.fromElsewhere(request));
    }

    private synchronized boolean admit(Hold hold) {
        User user = hold.key.user();
        if (closed || heldInAll >= MOST_HELD) {
            return false;
        }
        if (held.getOrDefault(user, Set.of()).size() >= quotas.limits().heldRequests()) {
            quotas.met(Limit.HELD_REQUESTS, user);
            return false;
        }
        held.computeIfAbsent(user, first -> new HashSet<>()).add(hold);
        heldInAll++;
        return true;
    }

    private synchronized void release(Hold hold) {
        heldInAll--;
        held.computeIfPresent(hold.key.user(), (user, holds) -> holds.remove(hold) && holds.isEmpty() ? null : holds);
    }

    private static Cause causeOf(SessionView failed) {
        return new Cause(
                requireNonNullElse(failed.reason(), "StartFailed"),
                requireNonNullElse(failed.message(), "The session could not be started."));
    }

    private static Decision refusal(int status, Cause cause) {
        return new Decision.Pass(new Visit.Refused(status, cause, false));
    }

    private final class Hold {
        private final CompletableFuture<Decision> outcome = new CompletableFuture<>();
        private final SessionKey key;
        private final Decision notRunning;
        private final Supplier<Decision> again;

        Hold(SessionKey key, Decision notRunning, Supplier<Decision> again) {
            this.key = key;
            this.notRunning = notRunning;
            this.again = again;
        }

        void begin(CompletableFuture<Optional<Visit.Refused>> launch, Duration wait) {
            Future<?> deadline = checks.schedule(this::giveUp, wait.toMillis(), TimeUnit.MILLISECONDS);
            whenOver(() -> {
                deadline.cancel(false);
                release(this);
            });
            var unused = launch.thenAcceptAsync(
                    refused -> refused.ifPresentOrElse(why -> outcome.complete(new Decision.Pass(why)), this::follow),
                    checks);
        }

        void giveUp() {
            outcome.complete(notRunning);
        }

        /** Only once the launch is recorded, or the phase before it would pass for its result. */
        private void follow() {
            Subscription watch = views.watch(key.user(), () -> checks.execute(this::check));
            whenOver(watch::close);
            check();
        }

        private void check() {
            if (outcome.isDone()) {
                return;
            }
            try {
                SessionView view = views.of(key);
                if (targets.find(key) != null) {
                    outcome.complete(again.get());
                } else if (view.phase() == Phase.FAILED) {
                    outcome.complete(refusal(502, causeOf(view)));
                } else if (view.phase() == Phase.STOPPED || view.phase() == Phase.SLEEPING) {
                    giveUp();
                }
            } catch (RuntimeException e) {
                outcome.completeExceptionally(e);
            }
        }

        private void whenOver(Runnable action) {
            var unused = outcome.whenComplete((decision, failure) -> action.run());
        }
    }
}

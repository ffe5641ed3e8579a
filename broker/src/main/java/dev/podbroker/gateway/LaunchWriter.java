package dev.podbroker.gateway;

import dev.podbroker.audit.Audit;
import dev.podbroker.audit.Event;
import dev.podbroker.catalog.Cause;
import dev.podbroker.catalog.Choices;
import dev.podbroker.catalog.RefusedException;
import dev.podbroker.identity.Caller;
import dev.podbroker.identity.Proof;
import dev.podbroker.quota.LimitException;
import dev.podbroker.quota.Quotas;
import dev.podbroker.quota.Sender;
import dev.podbroker.session.Session;
import dev.podbroker.session.SessionKey;
import dev.podbroker.session.Wishes;
import dev.podbroker.work.Errands;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Records launches for held requests, off the event loops. Requests that come together share one write. */
final class LaunchWriter {
    private static final Logger log = LoggerFactory.getLogger(LaunchWriter.class);

    private final Wishes wishes;
    private final Quotas quotas;
    private final Audit audit;
    private final Errands writers = new Errands("wakes", 16);
    private final Map<SessionKey, CompletableFuture<Optional<Visit.Refused>>> underWay = new ConcurrentHashMap<>();

    LaunchWriter(Wishes wishes, Quotas quotas, Audit audit) {
        this.quotas = quotas;
        this.wishes = wishes;
        this.audit = audit;
    }

    /** Completes with nothing once the launch is recorded, or else with why it was not. */
    CompletableFuture<Optional<Visit.Refused>> start(Arrival arrival, Caller owner, SessionKey key) {
        CompletableFuture<Optional<Visit.Refused>> launch = new CompletableFuture<>();
        CompletableFuture<Optional<Visit.Refused>> earlier = underWay.putIfAbsent(key, launch);
        if (earlier != null) {
            return earlier;
        }
        var unused = write(owner, key).whenComplete((session, failure) -> {
            underWay.remove(key);
            if (failure == null) {
                audit.record(launched(arrival, owner, key));
                launch.complete(Optional.empty());
            } else {
                launch.complete(Optional.of(explain(arrival, key, Errands.unwrap(failure))));
            }
        });
        return launch;
    }

    private CompletableFuture<Session> write(Caller owner, SessionKey key) {
        try {
            quotas.change(owner);
        } catch (LimitException e) {
            return CompletableFuture.failedFuture(e);
        }
        return Errands.run(quotas.lane(writers, Sender.of(owner)), () -> wishes.launch(owner, key, Choices.NONE));
    }

    private static Event launched(Arrival arrival, Caller owner, SessionKey key) {
        Proof proof = owner.proof();
        return new Event("launch")
                .by(owner.user(), arrival.client())
                .with("via", proof == null ? null : proof.kind().label())
                .with("app", key.app())
                .with("session", key.id())
                .with("held", true);
    }

    private Visit.Refused explain(Arrival arrival, SessionKey key, RuntimeException failure) {
        if (failure instanceof LimitException limit) {
            return Visit.Refused.of(limit, false);
        }
        if (failure instanceof RefusedException refused) {
            int status = refused.refusal().kind().status();
            Cause cause = refused.refusal().cause();
            audit.refusal(Event.refusal(
                    status,
                    cause.reason(),
                    key.user(),
                    arrival.client(),
                    arrival.site().host(),
                    Event.startOf(arrival.path())));
            return new Visit.Refused(status, cause, false);
        }
        // Its message may name the API server and our service account, so it goes to the log only.
        log.warn("The launch of {} could not be recorded: {}", key.id(), failure.toString());
        return new Visit.Refused(
                503,
                new Cause("StoreUnavailable", "The broker cannot record a launch just now. Try again shortly."),
                false);
    }
}

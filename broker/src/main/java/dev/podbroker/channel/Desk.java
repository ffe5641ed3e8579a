package dev.podbroker.channel;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.podbroker.catalog.Refusal;
import dev.podbroker.catalog.RefusedException;
import dev.podbroker.store.Json;
import dev.podbroker.store.StoreException;
import dev.podbroker.work.Errands;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.Mono;
import tools.jackson.core.JacksonException;

/**
 * Runs the handlers in a controller. Each has threads of its own, so that a flood of calls, or a node that is silent, holds
 * up neither a reconcile nor another operation.
 */
public final class Desk implements Channel.Line {
    static final int AT_WORK = 8;

    /** Of one operation, at work and waiting. One more is told that the controller is busy. */
    static final int MOST_CALLS = 128;

    private static final Logger log = LoggerFactory.getLogger(Desk.class);

    private final Map<String, Lane> lanes;
    private final BooleanSupplier ready;

    private record Lane(Handler<?, ?> handler, Errands workers, Semaphore places) {
        Lane(Handler<?, ?> handler) {
            this(handler, new Errands("channel-" + handler.operation().name(), AT_WORK), new Semaphore(MOST_CALLS));
        }
    }

    /** No handler runs until {@code ready}, since a cache that is still filling would tell it that nothing exists. */
    public Desk(List<Handler<?, ?>> handlers, BooleanSupplier ready) {
        this.lanes = handlers.stream()
                .collect(Collectors.toMap(handler -> handler.operation().name(), Lane::new));
        this.ready = ready;
    }

    /** Work that has begun is finished even if its caller has gone. Work that still waits is dropped. */
    @Override
    public Mono<String> send(String operation, String request) {
        Lane lane = lanes.get(operation);
        if (lane == null) {
            return Mono.just(Answer.unavailable(
                    "UnknownOperation",
                    "The controller does not offer " + operation + ". It may be of an older release."));
        }
        if (!ready.getAsBoolean()) {
            return Mono.just(Answer.unavailable("NoController", "The controller is starting. Try again shortly."));
        }
        return Mono.create(caller -> {
            if (!lane.places().tryAcquire()) {
                caller.success(Answer.refusing(Channel.busy()));
                return;
            }
            AtomicBoolean gone = new AtomicBoolean();
            caller.onCancel(() -> gone.set(true));
            lane.workers().execute(() -> {
                String answer;
                try {
                    answer = gone.get() ? null : answer(lane.handler(), request);
                } finally {
                    lane.places().release();
                }
                caller.success(answer);
            });
        });
    }

    private static <Q, R> String answer(Handler<Q, R> handler, String request) {
        String name = handler.operation().name();
        try {
            String answer = Answer.of(handler.work().apply(read(request, handler.operation())));
            return answer.getBytes(UTF_8).length <= Channel.LARGEST_REPLY
                    ? answer
                    : Answer.unavailable(
                            "ReplyTooLarge", "The controller's answer is larger than the 8 MiB it may send.");
        } catch (RefusedException e) {
            return Answer.refusing(e);
        } catch (StoreException e) {
            // Its message may name the API server and our service account, so it goes to the log only.
            log.warn("{} failed: {}", name, e.getMessage());
            return Answer.unavailable(
                    "StoreUnavailable",
                    "The controller could not read or write what this needs. Its log has the cause.");
        } catch (RuntimeException | Error e) {
            log.error("{} failed", name, e);
            return Answer.unavailable(
                    "ControllerError", "The controller met an error of its own. Its log has the cause.");
        }
    }

    private static <Q> Q read(String request, Operation<Q, ?> operation) {
        try {
            return Json.parse(request, operation.request());
        } catch (JacksonException e) {
            throw new RefusedException(new Refusal(
                    Refusal.Kind.INVALID,
                    "MalformedCall",
                    "The controller cannot read " + Json.pathOf(operation.name(), e) + "."));
        }
    }
}

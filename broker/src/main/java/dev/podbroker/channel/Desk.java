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

/** Runs the handlers in a controller, on threads of their own, so that no flood of calls holds up a reconcile. */
public final class Desk implements Channel.Line {
    static final int AT_WORK = 8;

    /** Those at work and those that wait. One more is told that the controller is busy. */
    static final int MOST_CALLS = 128;

    private static final Logger log = LoggerFactory.getLogger(Desk.class);

    private final Map<String, Handler<?, ?>> handlers;
    private final BooleanSupplier ready;
    private final Errands workers = new Errands("channel", AT_WORK);
    private final Semaphore places = new Semaphore(MOST_CALLS);

    /** No handler runs until {@code ready}, since a cache that is still filling would tell it that nothing exists. */
    public Desk(List<Handler<?, ?>> handlers, BooleanSupplier ready) {
        this.handlers = handlers.stream()
                .collect(Collectors.toMap(handler -> handler.operation().name(), handler -> handler));
        this.ready = ready;
    }

    /** Work that has begun is finished even if its caller has gone. Work that still waits is dropped. */
    @Override
    public Mono<String> send(String operation, String request) {
        Handler<?, ?> handler = handlers.get(operation);
        if (handler == null) {
            return Mono.just(Answer.unavailable(
                    "UnknownOperation",
                    "The controller does not offer " + operation + ". It may be of an older release."));
        }
        if (!ready.getAsBoolean()) {
            return Mono.just(Answer.unavailable("NoController", "The controller is starting. Try again shortly."));
        }
        return Mono.create(caller -> {
            if (!places.tryAcquire()) {
                caller.success(
                        Answer.unavailable("ControllerBusy", "The controller has too much to do. Try again shortly."));
                return;
            }
            AtomicBoolean gone = new AtomicBoolean();
            caller.onCancel(() -> gone.set(true));
            workers.execute(() -> {
                String answer;
                try {
                    answer = gone.get() ? null : answer(handler, request);
                } finally {
                    places.release();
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

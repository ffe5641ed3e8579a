package dev.podbroker.channel;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.podbroker.catalog.Refusal;
import dev.podbroker.catalog.RefusedException;
import dev.podbroker.store.Json;
import java.time.Duration;
import reactor.core.publisher.Mono;

/** The gateway's side of the operations. It is the same whether the controller is in this process or another. */
public final class Channel {
    static final int LARGEST_REQUEST = 1024 * 1024;
    static final int LARGEST_REPLY = 8 * 1024 * 1024;
    static final Duration LONGEST_CALL = Duration.ofSeconds(25);

    /** Carries a request's JSON to a {@link Desk}, and that of its {@link Answer} back. */
    public interface Line {
        Mono<String> send(String operation, String request);
    }

    private final Line line;
    private final Duration longestCall;

    public Channel(Line line) {
        this(line, LONGEST_CALL);
    }

    Channel(Line line, Duration longestCall) {
        this.line = line;
        this.longestCall = longestCall;
    }

    /** Never blocks. Fails with a {@link RefusedException}: the handler's own, or a 503 if no controller answers. */
    public <Q, R> Mono<R> call(Operation<Q, R> operation, Q request) {
        return Mono.defer(() -> line.send(operation.name(), withinLimit(Json.text(request))))
                .timeout(
                        longestCall,
                        Mono.error(
                                () -> unavailable(
                                        "ControllerTimeout",
                                        "The controller did not answer in time. If you asked for a change, it may yet be made.")))
                .map(text -> Json.parse(text, Answer.class).open(operation.reply()));
    }

    static RefusedException unavailable(String reason, String message) {
        return new RefusedException(new Refusal(Refusal.Kind.UNAVAILABLE, reason, message));
    }

    static RefusedException busy() {
        return unavailable("ControllerBusy", "The controller has too much to do. Try again shortly.");
    }

    private static String withinLimit(String request) {
        if (request.getBytes(UTF_8).length > LARGEST_REQUEST) {
            throw new RefusedException(new Refusal(
                    Refusal.Kind.INVALID, "RequestTooLarge", "A request to the controller may hold at most 1 MiB."));
        }
        return request;
    }
}

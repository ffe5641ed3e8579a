package dev.podbroker.gateway;

import dev.podbroker.catalog.Cause;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A request that waits for its decision, with the start of its body. The rest stays unread in the client's socket. */
final class Deferral {
    private static final Logger log = LoggerFactory.getLogger(Deferral.class);

    // Reading goes on this far, since a connection that is not read does not show that its client has left.
    private static final int MOST_BYTES = 64 * 1024;
    private static final int MOST_PARTS = 64;

    private final HttpRequest request;
    private final CompletableFuture<Decision> decision;
    private final List<HttpContent> parts = new ArrayList<>(1);
    private int bytes;
    private boolean cancelled;

    Deferral(HttpRequest request, Decision.Later later) {
        this.request = request;
        this.decision = later.decision().toCompletableFuture();
    }

    /** Calls back in a task of its own on the loop, unless this is cancelled first. */
    void whenDecided(Executor loop, Consumer<Decision> then) {
        var unused = decision.whenCompleteAsync(
                (decided, failure) -> {
                    if (!cancelled) {
                        then.accept(decided != null ? decided : unavailable(failure));
                    }
                },
                loop);
    }

    HttpRequest request() {
        return request;
    }

    /** Returns whether there is room for more. */
    boolean keep(HttpContent part) {
        parts.add(part);
        bytes += part.content().readableBytes();
        return bytes < MOST_BYTES && parts.size() < MOST_PARTS;
    }

    /** What was kept, which the caller must release. */
    List<HttpContent> parts() {
        return parts;
    }

    void cancel() {
        cancelled = true;
        parts.forEach(HttpContent::release);
        parts.clear();
        decision.cancel(false);
    }

    private Decision unavailable(@Nullable Throwable failure) {
        log.warn("A request could not be decided: {}", String.valueOf(failure));
        return new Decision.Pass(new Visit.Refused(
                503,
                new Cause("Unavailable", "The broker cannot check this request just now. Try again in a moment."),
                Fetches.wantsPage(request)));
    }
}

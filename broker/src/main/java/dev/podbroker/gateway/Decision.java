package dev.podbroker.gateway;

import dev.podbroker.identity.Caller;
import dev.podbroker.identity.User;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** What the front door does with a request. */
sealed interface Decision {
    /** Whose connection this makes it. Null if nobody is signed in, or if the answer does not depend on who is. */
    default @Nullable Caller caller() {
        return null;
    }

    /**
     * Relay it to an instance.
     *
     * @param uri the request target as the app should see it
     * @param strippedPrefix what was cut from the front of the path, such as {@code /desktop}; empty if nothing was
     * @param sharedOrigin whether the app shares its origin with the launcher
     * @param guest who sent it, if not the session's owner
     * @param edits null unless the instance has routes
     */
    record Relay(
            Target target,
            String uri,
            String strippedPrefix,
            boolean sharedOrigin,
            Authority authority,
            boolean page,
            Permit permit,
            @Nullable User guest,
            @Nullable RouteHeaders edits)
            implements Decision {
        @Override
        public @Nullable Caller caller() {
            return permit.caller();
        }
    }

    /** Hand it to the web layer. */
    record Pass(Visit visit, Permit permit) implements Decision {
        Pass(Visit visit) {
            this(visit, Permit.ALWAYS);
        }

        @Override
        public @Nullable Caller caller() {
            if (visit instanceof Visit.Own own) {
                return own.caller();
            }
            return visit instanceof Visit.NotRunning notRunning ? notRunning.caller() : null;
        }
    }

    /** Answer with a line of text, for probes and for whatever comes too early or too broken for the web layer. */
    record Answer(HttpResponseStatus status, String text, Map<String, String> headers) implements Decision {
        Answer(HttpResponseStatus status, String text) {
            this(status, text, Map.of());
        }
    }

    /**
     * Hold it, body and all, until the decision comes. A stage that fails is answered with 503.
     *
     * @param decision must complete in a bounded time, and be this request's own: it is cancelled if the client leaves
     */
    record Later(
            CompletionStage<Decision> decision, @Nullable Caller caller) implements Decision {
        Later(CompletionStage<Decision> decision) {
            this(decision, null);
        }
    }
}

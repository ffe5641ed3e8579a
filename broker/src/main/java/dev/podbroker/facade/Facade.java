package dev.podbroker.facade;

import dev.podbroker.identity.Caller;
import java.net.InetAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Answers under the roots that no app may be named after. No method blocks, and each result comes in bounded time. */
public interface Facade {
    List<String> ROOTS = List.of("/broker", "/reservation-broker", "/publish");

    /**
     * A request.
     *
     * @param uri its target, as it was sent
     * @param cookies its Cookie headers
     * @param client on the pods' port, the other end of the connection
     */
    record Call(
            String method,
            String host,
            String uri,
            List<String> cookies,
            @Nullable String contentType,
            String body,
            InetAddress client) {}

    /** A whole answer. */
    record Reply(int status, Map<String, String> headers, String body) {
        public Reply with(String header, String value) {
            Map<String, String> more = new HashMap<>(headers);
            more.put(header, value);
            return new Reply(status, more, body);
        }
    }

    static boolean covers(String path) {
        for (String root : ROOTS) {
            if (path.startsWith(root) && (path.length() == root.length() || path.charAt(root.length()) == '/')) {
                return true;
            }
        }
        return false;
    }

    /**
     * For the launcher's host, once the front door has checked the origin.
     *
     * @param caller null if nobody is signed in
     */
    CompletableFuture<Reply> answerUser(Call call, @Nullable Caller caller);

    /** For the pods' port, where nobody is signed in and no body is read. */
    CompletableFuture<Reply> answerPod(Call call);
}

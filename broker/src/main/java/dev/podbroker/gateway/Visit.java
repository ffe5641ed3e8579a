package dev.podbroker.gateway;

import dev.podbroker.catalog.Cause;
import dev.podbroker.identity.Caller;
import dev.podbroker.identity.SignIn;
import dev.podbroker.quota.LimitException;
import dev.podbroker.session.SessionKey;
import java.net.InetAddress;
import org.jspecify.annotations.Nullable;

/** What the front door made of a request. Whatever it does not relay reaches the web layer with one of these. */
public sealed interface Visit {

    /**
     * One of our own routes, whose host and origin have been checked. The request arrives as it was sent.
     *
     * @param caller null if nobody is signed in
     * @param session on a session's host, the caller's session that it serves; null on the launcher's host
     * @param client who sent it, as far as the trusted proxies know
     */
    record Own(@Nullable Caller caller, @Nullable SessionKey session, boolean onLauncher, InetAddress client)
            implements Visit {

        /** Whether the route is for everyone, so that no caller is looked for. */
        public static boolean isOpen(String path, boolean onLauncher) {
            return path.startsWith("/_broker/assets/")
                    || (onLauncher && (path.equals(SignIn.PATH) || path.equals(SignIn.CALLBACK_PATH)));
        }
    }

    /**
     * The caller's session was asked for, and is not running.
     *
     * @param page whether a browser wants a page, and not a background answer
     * @param start whether the visit should start the session with no further click
     * @param ownHost whether the request came to the session's own host
     */
    record NotRunning(Caller caller, SessionKey session, boolean page, boolean start, boolean ownHost)
            implements Visit {}

    /**
     * The browser is sent on.
     *
     * @param setCookie the value of a {@code Set-Cookie} header
     */
    record Redirect(int status, String location, @Nullable String setCookie) implements Visit {}

    /**
     * The request is refused, or the app could not answer it.
     *
     * @param page whether a browser wants a page, and not a problem document
     * @param retryAfterSeconds zero to leave that to the status
     */
    record Refused(int status, Cause cause, boolean page, boolean onLauncher, long retryAfterSeconds) implements Visit {
        public Refused(int status, Cause cause, boolean page, boolean onLauncher) {
            this(status, cause, page, onLauncher, 0);
        }

        public Refused(int status, Cause cause, boolean page) {
            this(status, cause, page, false);
        }

        static Refused of(LimitException limit, boolean page) {
            return new Refused(429, limit.why(), page, false, limit.retryAfterSeconds());
        }
    }
}

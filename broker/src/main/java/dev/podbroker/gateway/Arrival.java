package dev.podbroker.gateway;

import dev.podbroker.catalog.Cause;
import dev.podbroker.identity.Caller;
import dev.podbroker.session.SessionKey;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import java.net.InetAddress;
import java.net.URI;
import java.net.URISyntaxException;
import org.jspecify.annotations.Nullable;

/**
 * A request whose host and origin have been checked, and the answers that can be given to it.
 *
 * @param sibling where its page is, if on another origin that only a route can let in; see {@link Siblings}
 */
record Arrival(
        HttpRequest request,
        Authority authority,
        Site site,
        String path,
        InetAddress client,
        @Nullable Site sibling) {

    boolean isRead() {
        return request.method().equals(HttpMethod.GET) || request.method().equals(HttpMethod.HEAD);
    }

    Decision redirect(String location) {
        return new Decision.Pass(new Visit.Redirect(isRead() ? 302 : 307, location, null));
    }

    Decision refuse(int status, String reason, String message) {
        return refuse(status, new Cause(reason, message));
    }

    Decision refuse(int status, Cause cause) {
        return new Decision.Pass(new Visit.Refused(status, cause, Fetches.wantsPage(request), site.isLauncher()));
    }

    Decision notFound() {
        return refuse(404, "NotFound", "There is no app or page at this address.");
    }

    /** Apps get any target as it was sent. Spring takes only a well-formed one, and would not say why. */
    Decision toWeb(@Nullable Caller caller, @Nullable SessionKey session, Permit permit) {
        try {
            var unused = new URI(request.uri());
        } catch (URISyntaxException e) {
            return refuse(400, "BadRequest", "The address is not properly percent-encoded: " + e.getReason() + ".");
        }
        // These may end their own sender's sign-in, and must still be answered.
        boolean brief =
                request.method().equals(HttpMethod.POST) || request.method().equals(HttpMethod.DELETE);
        return new Decision.Pass(
                new Visit.Own(caller, session, site.isLauncher(), client), brief ? Permit.ALWAYS : permit);
    }
}

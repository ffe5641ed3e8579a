package dev.podbroker.identity;

import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import java.net.InetAddress;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A way of telling who sent a request. It runs on event loops, so it must not block. */
public interface SignIn {
    /** Where a browser begins to sign in, in the ways that have such a step. */
    String PATH = "/_broker/sign-in";

    /** Where a provider sends it back to. */
    String CALLBACK_PATH = "/_broker/callback";

    String SIGN_OUT_PATH = "/_broker/sign-out";

    /** By what the request itself carries, on any of our hosts. A bad credential may fail it with a {@link SignInException}. */
    CompletableFuture<Optional<Proof>> identify(HttpHeaders request, InetAddress peer);

    /** The launcher's own cookie, for a way that sets one. Any other is a proxy, whose refusal no credential overrides. */
    default Optional<UserCookie> cookie() {
        return Optional.empty();
    }

    /** Whether a browser that is not signed in is sent to {@link #PATH}. */
    default boolean redirects() {
        return false;
    }

    /** Where a browser goes to end its sign-in at the provider too. May block. */
    default Optional<String> signOutUrl() {
        return Optional.empty();
    }

    /** What to tell someone who is not signed in. */
    String advice();

    /** The token in the request's Authorization header. */
    static Optional<String> bearerToken(HttpHeaders request) {
        return bearerToken(request.get(HttpHeaderNames.AUTHORIZATION));
    }

    static Optional<String> bearerToken(@Nullable String authorization) {
        String scheme = "Bearer ";
        return authorization != null && authorization.regionMatches(true, 0, scheme, 0, scheme.length())
                ? Optional.of(authorization.substring(scheme.length()).trim())
                : Optional.empty();
    }
}

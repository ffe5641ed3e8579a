package dev.podbroker.identity;

import io.netty.handler.codec.http.HttpHeaders;
import java.util.Optional;

/** A cookie that says who is signed in on one host. It holds no groups, so its size does not depend on them. */
public record UserCookie(BrokerCookie cookie, Passes passes, String scope) {

    /** The {@code Set-Cookie} value for a sign-in that begins now. */
    public String begin(Account account) {
        return set(passes.begin(account, cookie.lifetime()));
    }

    public String set(Passes.Pass pass) {
        return cookie.set(passes.issue(scope, pass, cookie.lifetime()));
    }

    /**
     * The sign-in that the request's cookie stands for.
     *
     * @throws SignInException if it has valid ones of two users, as nothing tells which of them was planted
     */
    public Optional<Proof> read(HttpHeaders request) {
        Passes.Pass newest = null;
        for (String value : cookie.values(request)) {
            Passes.Pass pass = passes.verify(scope, value).orElse(null);
            if (pass != null && newest != null && !pass.user().equals(newest.user())) {
                throw new SignInException(
                        403,
                        "ConflictingCookies",
                        "This browser holds the cookies of two users. Delete this site's cookies, and sign in again.");
            }
            if (pass != null && (newest == null || pass.epoch() > newest.epoch())) {
                newest = pass;
            }
        }
        return Optional.ofNullable(newest)
                .map(pass -> new Proof(
                        Proof.Kind.COOKIE,
                        pass.user(),
                        null,
                        null,
                        pass.confirmedAt(),
                        pass.endsAt(),
                        pass.epoch(),
                        null));
    }
}

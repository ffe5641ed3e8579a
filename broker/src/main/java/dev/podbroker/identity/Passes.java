package dev.podbroker.identity;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Clock;
import java.time.Duration;
import java.util.Base64;
import java.util.Optional;

/**
 * Signed statements that name a user, for cookies and links. A pass is good for one scope, which is signed but not
 * carried, so one made for one purpose or host is worthless at another.
 */
public final class Passes {
    private static final Base64.Encoder ENCODER = Base64.getUrlEncoder().withoutPadding();

    private final KeySource keys;
    private final Clock clock;

    public Passes(KeySource keys, Clock clock) {
        this.keys = keys;
        this.clock = clock;
    }

    public String issue(String scope, User user, Duration lifetime) {
        String claim = ENCODER.encodeToString(user.address().getBytes(UTF_8)) + "."
                + clock.instant().plus(lifetime).getEpochSecond();
        return claim + "." + signature(keys.keys().signing().get(0), scope, claim);
    }

    public Optional<User> verify(String scope, String pass) {
        int userEnd = pass.indexOf('.');
        int claimEnd = pass.lastIndexOf('.');
        if (userEnd == claimEnd || !signedByUs(scope, pass.substring(0, claimEnd), pass.substring(claimEnd + 1))) {
            return Optional.empty();
        }
        if (Long.parseLong(pass, userEnd + 1, claimEnd, 10) <= clock.instant().getEpochSecond()) {
            return Optional.empty();
        }
        return User.parse(new String(Base64.getUrlDecoder().decode(pass.substring(0, userEnd)), UTF_8));
    }

    private boolean signedByUs(String scope, String claim, String signature) {
        for (Hmac key : keys.keys().signing()) {
            if (Secrets.match(signature(key, scope, claim), signature)) {
                return true;
            }
        }
        return false;
    }

    private static String signature(Hmac key, String scope, String claim) {
        return ENCODER.encodeToString(key.of(scope.length() + ":" + scope + claim));
    }
}

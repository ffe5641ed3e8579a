package dev.podbroker.identity;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Optional;

/**
 * Signed statements, for cookies and links. Each is good for one scope, which is signed but not carried, so one made for
 * one purpose or host is worthless at another.
 */
public final class Passes {
    private static final Base64.Encoder ENCODER = Base64.getUrlEncoder().withoutPadding();

    private final KeySource keys;
    private final Clock clock;

    /**
     * That a browser is signed in.
     *
     * @param confirmedAt of the user's record when the pass was made, by which another replica sees that it lags
     * @param epoch the user's last sign-out before that
     */
    public record Pass(User user, Instant confirmedAt, long epoch, Instant endsAt) {}

    public Passes(KeySource keys, Clock clock) {
        this.keys = keys;
        this.clock = clock;
    }

    /** Signs any text for a while. It is not hidden. */
    public String seal(String scope, String text, Duration lifetime) {
        String claim = ENCODER.encodeToString(text.getBytes(UTF_8)) + "."
                + clock.instant().plus(lifetime).getEpochSecond();
        return claim + "." + signature(keys.keys().signing().get(0), scope, claim);
    }

    public Optional<String> open(String scope, String sealed) {
        int textEnd = sealed.indexOf('.');
        int claimEnd = sealed.lastIndexOf('.');
        if (textEnd == claimEnd || !signedByUs(scope, sealed.substring(0, claimEnd), sealed.substring(claimEnd + 1))) {
            return Optional.empty();
        }
        if (Long.parseLong(sealed, textEnd + 1, claimEnd, 10) <= clock.instant().getEpochSecond()) {
            return Optional.empty();
        }
        return Optional.of(new String(Base64.getUrlDecoder().decode(sealed.substring(0, textEnd)), UTF_8));
    }

    /** A pass for a sign-in that begins now. */
    public Pass begin(Account account, Duration lifetime) {
        return new Pass(
                account.user(),
                requireNonNullElse(account.confirmedAt(), Instant.EPOCH),
                account.epoch(),
                clock.instant().plus(lifetime));
    }

    /** The text can be used for {@code lifetime}, and never beyond the end of the pass. */
    public String issue(String scope, Pass pass, Duration lifetime) {
        String text = pass.confirmedAt().toEpochMilli() + " " + pass.epoch() + " "
                + pass.endsAt().getEpochSecond() + " " + pass.user().address();
        return seal("pass " + scope, text, lifetime);
    }

    public Optional<Pass> verify(String scope, String issued) {
        return open("pass " + scope, issued)
                .map(text -> text.split(" ", 4))
                .flatMap(parts -> User.parse(parts[3])
                        .map(user -> new Pass(
                                user,
                                Instant.ofEpochMilli(Long.parseLong(parts[0])),
                                Long.parseLong(parts[1]),
                                Instant.ofEpochSecond(Long.parseLong(parts[2])))))
                .filter(pass -> clock.instant().isBefore(pass.endsAt()));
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
